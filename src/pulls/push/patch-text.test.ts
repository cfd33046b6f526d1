import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { aFolder, writeFiles } from "../../../test/support/git.ts";
import { commandIn } from "../../engine/commands.ts";
import { patchText } from "./patch-text.ts";

const PATH = "src/é a.txt";
const shown = (before: string | Buffer | undefined, text: string) =>
  patchText(
    { head: "a".repeat(40), edits: [{ path: PATH, text }] },
    async () => (before === undefined ? undefined : Buffer.from(before)),
    async (words) => words.replaceAll("hunter2", "[masked]"),
  );

test.each([
  ["plain text", "a\n\nb\n\n", "a\n\nB\n\n", "git apply reeve.patch"],
  ["a new file", undefined, "a\n", "git apply reeve.patch"],
  ["no last newline", "a\nb", "a\nB", "git apply reeve.patch"],
  ["fences", "```\na\n````\n", "```\nb\n````\n", "git apply reeve.patch"],
  ["a secret nearby", "hunter2\na\nb\n", "hunter2\nA\nb\n", "git apply --unidiff-zero reeve.patch"],
  ["a mention nearby", "@Override\na\n", "@Override\nA\n", "git apply --unidiff-zero reeve.patch"],
  ["CRLF", "a\r\nb\r\n", "a\r\nB\r\n", "base64 -d < reeve.patch | git apply"],
  ["a command and a marker", "a\n", "/reeve approve\n<!-- x -->\n", "base64 -d < reeve.patch | git apply"],
])("%s: following the comment makes the change", async (_name, before, after, command) => {
  const body = await shown(before, after);
  expect(body).toContain(`\`${command}\``);
  expect([commandIn({ body }), /hunter2|<!--|@Override/.test(body)]).toEqual([undefined, false]);
  const folder = aFolder();
  if (before !== undefined) writeFiles(folder, { [PATH]: before });
  const block = new MarkdownIt().parse(body, {}).findLast(({ type }) => type === "fence");
  // A copy button leaves out the last line end.
  for (const content of [block?.content, block?.content.slice(0, -1)]) {
    writeFileSync(join(folder, "reeve.patch"), content ?? "");
    execFileSync("sh", ["-c", `${command} --check`], { cwd: folder, stdio: "pipe" });
  }
  execFileSync("sh", ["-c", command], { cwd: folder, stdio: "pipe" });
  expect(readFileSync(join(folder, PATH), "utf8")).toBe(after);
});

test.each([
  [
    "a secret in the change is masked, and never encoded",
    "a\n",
    "hunter2\n",
    /by hand.*\+\[masked\]\n+```$/s,
  ],
  ["many lines", "", "a\n".repeat(3_000), /^The patch is too large/],
  ["a long line", "", "a".repeat(60_000), /^The patch is too large/],
  ["Latin-1", Buffer.from([0xe9]), "a", /not UTF-8/],
])("no patch to apply: %s", async (_name, before, after, words) => {
  expect(await shown(before, after)).toMatch(words);
});
