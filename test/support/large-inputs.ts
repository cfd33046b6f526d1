import { A_TOKEN } from "./secrets.ts";

/** Each large input ends with what decides it, so that a reader which stops early gives a wrong result. */
export const LEAK = `const token = "${A_TOKEN}";`;

export const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

export const codeLines = (count: number) =>
  times(count, (n) => `export const width${n} = measure(panel, ${n});\n`).join("");

export const manyFiles = (count: number) =>
  Object.fromEntries(
    times(count, (n) => [`src/part${n % 50}/file${n}.ts`, n === count - 1 ? `${LEAK}\n` : codeLines(10)]),
  );

export const longLine = (length: number) => `${"draw(panel, 12); ".repeat(length / 17)}${LEAK}\n`;

export function addedFile(path: string, content: string): string {
  const lines = content.replace(/\n$/, "").split("\n");
  const header = `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n`;
  return `${header}@@ -0,0 +1,${lines.length} @@\n+${lines.join("\n+")}\n`;
}

export const diffAdding = (files: Record<string, string>) =>
  Object.entries(files)
    .map(([path, content]) => addedFile(path, content))
    .join("");

/** Comments that neither block a pull request nor settle an issue. */
export const chatter = (count: number) =>
  times(
    count,
    (n) => `> step ${n}\n\nNice work on step ${n}. Optional, for later: \`draw\` could move to its own file.`,
  );

/** What `gh pr view --json` prints for a pull request with these comments by a maintainer. */
export const aSavedPull = (comments: string[]) =>
  JSON.stringify({
    number: 1,
    author: { login: "author" },
    comments: comments.map((body, index) => ({
      author: { login: "maintainer" },
      authorAssociation: "MEMBER",
      body,
      createdAt: new Date(Date.UTC(2026, 0, 1, 0, index)).toISOString(),
    })),
  });
