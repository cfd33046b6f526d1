import type { GitHubRepository } from "../test/support/github/stage.ts";

export const GUIDED = {
  ".github/reeve.yml": "mode: autonomous\n",
  ".github/CODEOWNERS": "docs/ @maintainer\n",
  "README.md": "# Widgets\n",
  "SCOPE.md": "Widgets.\n",
  "AGENTS.md": "Be brief.\n",
};

/** A small fix with a test. */
export function aFix(repository: GitHubRepository, name: string) {
  const files = {
    [`src/${name}.ts`]: "export const width = 2;\n",
    [`test/${name}.test.ts`]: "check(width);\n",
  };
  return repository.openPull({ files, title: "Fix the width" });
}
