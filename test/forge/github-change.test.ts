import { describe, expect, test } from "vitest";
import { addedLines, removedLines } from "../../src/domain/diff.ts";
import { aGitHub } from "../support/github/fixture.ts";

const IMAGE = new Uint8Array([137, 80, 0, 1]);
const numbered = (count, word) => Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join("");
const manyFiles = (count, content) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`many/${index}.png`, content]));
const outline = (file) => [file.path, file.status, file.kind, addedLines(file).map(({ text }) => text)];
const fileAt = ({ diff }, path) => diff.files.find((file) => file.path === path);

describe.each([
  ["one diff", {}],
  ["the list of files", { diffFiles: 0 }],
  ["a list with no patches", { diffFiles: 0, patchBytes: 0 }],
  ["a list, in a repository too large for one tree", { diffFiles: 0, treeEntries: 9 }],
])("read from %s", (_name, limits) => {
  test("every kind of change keeps its meaning", async () => {
    const { world, change } = await aGitHub({
      base: { "a.txt": "one\n", "gone.txt": "gone\n", "old.txt": "moved\n", "run.sh": "ls\n" },
      files: {
        "a.txt": "one\r\ntwo",
        "data.bin": IMAGE,
        "docs/caf\u00e9 #1.md": "new\n",
        "docs/logo.png": IMAGE,
        empty: "",
        "gone.txt": null,
        link: { mode: "120000", content: "a.txt" },
        "new.txt": "moved\n",
        "old.txt": null,
        "run.sh": { mode: "100755", content: "ls\n" },
      },
    });
    Object.assign(world.limits, limits);
    const read = await change();
    expect(read.diff.files.map(outline)).toEqual([
      ["a.txt", "modified", "text", ["one", "two"]],
      ["data.bin", "added", "binary", []],
      ["docs/caf\u00e9 #1.md", "added", "text", ["new"]],
      ["docs/logo.png", "added", "binary", []],
      ["empty", "added", "text", []],
      ["gone.txt", "deleted", "text", []],
      ["link", "added", "symlink", ["a.txt"]],
      ["new.txt", "renamed", "text", []],
      ["run.sh", "modified", "text", []],
    ]);
    expect(fileAt(read, "run.sh")).toMatchObject({ oldMode: "100644", newMode: "100755" });
    expect(removedLines(fileAt(read, "gone.txt"))).toMatchObject([{ text: "gone", oldLine: 1 }]);
    expect(read.diff.files.filter(({ withheld }) => withheld)).toEqual([]);
    expect(read.diff.truncated).toBeUndefined();
  });

  test("text that the change marks as binary is read all the same", async () => {
    const { world, change } = await aGitHub({
      files: { ".gitattributes": "*.txt -diff\n*.png binary\n", "a.txt": "two\n", "b.png": "run()\n" },
    });
    Object.assign(world.limits, limits);
    expect((await change()).diff.files.slice(1).map(outline)).toEqual([
      ["a.txt", "modified", "text", ["two"]],
      ["b.png", "added", "text", ["run()"]],
    ]);
  });
});

test("an ordinary change takes two requests, images included", async () => {
  const { forge, snapshot, requestsOf } = await aGitHub({
    files: { "a.txt": "two\n", ...manyFiles(5, IMAGE) },
  });
  const { pull } = await snapshot();
  expect(await requestsOf(() => forge.pulls.change(pull))).toHaveLength(2);
});

test("files that may be disguised, and are too many to check, count as unread", async () => {
  const { change } = await aGitHub({
    files: { ".gitattributes": "*.png binary\n", ...manyFiles(102, "run()\n") },
  });
  const { files } = (await change()).diff;
  expect(files.filter(({ kind }) => kind === "binary")).toEqual([]);
  expect(files.filter(({ withheld }) => withheld)).toHaveLength(2);
});

test("text in the place of a binary file is all new", async () => {
  const { change } = await aGitHub({ base: { tool: IMAGE }, files: { tool: "run()\n" } });
  expect((await change()).diff.files.map(outline)).toEqual([["tool", "modified", "text", ["run()"]]]);
});

test("a file over 1 MB is rebuilt, and one over 8 MB is withheld", async () => {
  const line = "x".repeat(2 * 2 ** 20);
  const { world, change } = await aGitHub({
    files: { "a.txt": `one\n${line}\n`, "b.txt": `${line}\n`.repeat(5) },
  });
  world.limits.diffLines = 0;
  const read = await change();
  expect(addedLines(fileAt(read, "a.txt"))).toEqual([{ kind: "added", text: line, newLine: 2 }]);
  expect(fileAt(read, "b.txt")).toMatchObject({ kind: "text", hunks: [], withheld: expect.any(String) });
  expect(await read.readAfter("a.txt")).toHaveLength(line.length + 5);
});

test("a rewrite with too many edits to match up loses no line", async () => {
  const { change } = await aGitHub({
    base: { ".gitattributes": "*.lock -diff\n", "a.lock": numbered(1500, "old") },
    files: { "a.lock": numbered(1500, "new") },
  });
  const file = fileAt(await change(), "a.lock");
  expect(removedLines(file)).toHaveLength(1500);
  expect(addedLines(file).at(-1)).toEqual({ kind: "added", text: "new 1499", newLine: 1500 });
});

test("past 3,000 files the rest is said to be missing", async () => {
  const { change } = await aGitHub({ files: manyFiles(3002, "text\n") });
  const { files, truncated } = (await change()).diff;
  expect(files).toHaveLength(3000);
  expect(truncated).toBe("GitHub listed 3000 files and left out 2 more");
});

test.each(["", "diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n"])(
  "a diff that stops short is not taken for the whole: %j",
  async (text) => {
    const { fake, change } = await aGitHub();
    fake.intercept("repos/compare-commits-with-basehead", () => new Response(text));
    expect((await change()).diff.files.map(outline)).toEqual([["a.txt", "modified", "text", ["two"]]]);
  },
);

test("a list from another head is caught, though the head is put back", async () => {
  const { fake, pr, repo, world, change } = await aGitHub();
  const { head, headBranch } = pr.record;
  world.limits.diffFiles = 0;
  fake.intercept("pulls/list-files", (proceed) => {
    pr.forcePush({ "a.txt": "harmless\n" });
    const reply = proceed();
    world.push(repo.record, headBranch, head, { force: true });
    return reply;
  });
  await expect(change()).rejects.toMatchObject({ transient: true });
});

test("the old side is the merge base, and no symlink is followed", async () => {
  const { repo, change } = await aGitHub({
    files: { "a.txt": "two\n", link: { mode: "120000", content: "a.txt" } },
  });
  await repo.commit("develop", { "a.txt": "later\n" });
  const { readBefore, readAfter } = await change();
  expect(Buffer.from(await readBefore("a.txt")).toString()).toBe("one\n");
  for (const path of ["link", "link/a.txt", "../a.txt", ""]) expect(await readAfter(path)).toBeUndefined();
});

test.each([
  ["is larger than 64 MiB", "+".repeat(2 ** 26 + 1)],
  ["has more than 1,000,000 lines", "+\n".repeat(1_000_001)],
])("a list of files whose diff %s counts as unread", async (excess, patch) => {
  const { fake, world, change } = await aGitHub();
  world.limits.diffFiles = 0;
  fake.intercept("pulls/list-files", () =>
    Response.json([{ filename: "a.txt", status: "modified", sha: null, patch }]),
  );
  expect((await change()).diff).toEqual({ files: [], truncated: `the diff ${excess}` });
});

test("a file of 7 MB, whose base64 is too long for Octokit's parser, can be read", async () => {
  const { change } = await aGitHub({ base: { "a.txt": "one\n", "large.txt": "x".repeat(7e6) } });
  expect((await (await change()).readAfter("large.txt"))?.length).toBe(7e6);
});
