import { expect, test } from "vitest";
import { RepositoryFiles } from "./load.ts";
import { DEFAULT_POLICY } from "./schema.ts";

function filesOf(files) {
  const folderOf = (path) => path.split("/").slice(0, -1).join("/");
  return new RepositoryFiles({
    commit: "c",
    read: async (path) => files[path] && Buffer.from(files[path]),
    list: async (folder) =>
      Object.keys(files).flatMap((path) => (folderOf(path) === folder ? path.split("/").slice(-1) : [])),
  });
}

test("a file that is spelt exactly comes before one in another letter case", async () => {
  const files = filesOf({ ".github/codeowners": "* @a", CODEOWNERS: "* @b" });
  expect(await files.first([".github/CODEOWNERS", "CODEOWNERS"])).toEqual({
    path: "CODEOWNERS",
    text: "* @b",
  });
  expect(await files.first([".github/CODEOWNERS"])).toMatchObject({ text: "* @a" });
});

test.each([".github/reeve.yml", ".gitea/reeve.yml", ".forgejo/reeve.yml", ".github/Reeve.YAML"])(
  "the policy is found at %s",
  async (path) => {
    expect((await filesOf({ [path]: "mode: shadow" }).policy()).mode).toBe("shadow");
  },
);

test("templates are found in Forgejo's folder", async () => {
  const files = filesOf({
    ".forgejo/pull_request_template.md": "Why",
    ".forgejo/issue_template/bug.md": "Steps",
  });
  expect((await files.guidance(DEFAULT_POLICY)).pullTemplate).toBe("Why");
  expect((await files.issueGuidance()).templates).toMatchObject([{ text: "Steps" }]);
});

test("guidance is read as people save it, and a blank file counts as absent", async () => {
  const files = filesOf({
    "Scope.md": Buffer.from("\uFEFFWidgets.\r\nNo themes.\r\n", "utf16le"),
    "AGENTS.md": " \n",
    "claude.md": "Be brief.",
    ".github/PULL_REQUEST_TEMPLATE.md": "## Why",
  });
  expect(await files.guidance(DEFAULT_POLICY)).toEqual({
    scope: "Widgets.\nNo themes.",
    instructions: [{ path: "claude.md", text: "Be brief." }],
    pullTemplate: "## Why",
  });
});
