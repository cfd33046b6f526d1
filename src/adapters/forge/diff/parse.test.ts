import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { aFolder, aRepository, writeFiles } from "../../../../test/support/git.ts";
import { addedLines, removedLines } from "../../../domain/diff.ts";
import { parseHunks } from "./hunks.ts";
import { parseDiff } from "./parse.ts";

const parse = (text) => parseDiff(text, "x.diff");
const texts = (lines) => lines.map(({ text }) => text);
const outline = (text) => parse(text).files.map((f) => [f.path, f.status, f.kind, ...texts(addedLines(f))]);
const numbered = (word) => Array.from({ length: 20 }, (_, n) => `${word} ${n}\n`).join("");
const HEADER = "--- a/x\n+++ b/x\n";

function everyKindOfChange() {
  const repo = aRepository({
    "copy source": numbered("copy"),
    "crlf.txt": "a\r\nb\r\n",
    gone: "bye\n",
    "old name": numbered("move"),
    "run.sh": "run\n",
    spaced: "a\n\nb\n",
    turned: "file\n",
  });
  repo.link("turned", "run.sh");
  chmodSync(`${repo.root}/run.sh`, 0o755);
  repo.commit({
    'café "q"\t.txt': "no newline",
    copied: numbered("copy"),
    "crlf.txt": "a\r\nc\r\n",
    "dir b/empty file": "",
    gone: null,
    "my logo.png": Buffer.from([137, 0, 1]),
    "new é": `${numbered("move")}more\n`,
    "old name": null,
    spaced: "a\n\n++ b/x\n",
  });
  return repo;
}

describe("output of git", () => {
  const same = (text) => text;
  test.each([
    ["git diff", ["diff", "HEAD~"], same],
    ["no prefix", ["diff", "--no-prefix", "HEAD~"], same],
    ["mnemonic prefixes", ["-c", "diff.mnemonicPrefix=true", "diff", "HEAD~"], same],
    ["prefixes of unequal length", ["diff", "--src-prefix=old/", "--dst-prefix=newer/", "HEAD~"], same],
    ["unquoted paths", ["-c", "core.quotePath=false", "diff", "HEAD~"], same],
    ["no context", ["diff", "-U0", "HEAD~"], same],
    ["colour", ["show", "--color=always"], same],
    ["git show with a diffstat", ["show", "--stat", "--patch"], same],
    ["mail", ["format-patch", "--stdout", "-1"], same],
    ["mail with no diffstat", ["format-patch", "--stdout", "--no-stat", "-1"], same],
    ["mail with an attachment", ["format-patch", "--stdout", "--attach", "-1"], same],
    ["a signature like a diff", ["format-patch", "--stdout", "--signature=+one\n-two", "-1"], same],
    ["saved with a mark and CRLF", ["diff", "HEAD~"], (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
    [
      "stripped of trailing space",
      ["format-patch", "--stdout", "-1"],
      (text) => text.replace(/[ \t]$/gm, ""),
    ],
  ])("%s", (_name, args, save) => {
    const text = save(everyKindOfChange().git(...args, "-C", "--find-copies-harder"));
    expect(outline(text)).toEqual([
      ['café "q"\t.txt', "added", "text", "no newline"],
      ["copied", "copied", "text"],
      ["crlf.txt", "modified", "text", "c"],
      ["dir b/empty file", "added", "text"],
      ["gone", "deleted", "text"],
      ["my logo.png", "added", "binary"],
      ["new é", "renamed", "text", "more"],
      ["run.sh", "modified", "text"],
      ["spaced", "modified", "text", "++ b/x"],
      ["turned", "modified", "symlink", "run.sh"],
    ]);
    const { files } = parse(text);
    expect(files.flatMap((file) => file.oldPath ?? [])).toEqual(["copy source", "old name"]);
    expect(texts(files.flatMap(removedLines))).toEqual(["b", "bye", "b", "file"]);
    expect(files.filter((file) => file.withheld)).toEqual([]);
    expect(files[7]).toMatchObject({ oldMode: "100644", newMode: "100755" });
    expect(files[9]).toMatchObject({ oldMode: "100644", newMode: "120000" });
  });

  test.each(["short", "log"])("a submodule in the %s form", (form) => {
    const repo = aRepository({ a: "a\n" });
    const point = (digit) =>
      repo.git("update-index", "--add", "--cacheinfo", `160000,${digit.repeat(40)},my lib`);
    const staged = () => outline(repo.git("diff", "--cached", `--submodule=${form}`));
    point("1");
    expect(staged()).toEqual([["my lib", "added", "submodule", expect.stringMatching(/commit 1{7}/)]]);
    repo.git("commit", "--message", "Add");
    point("2");
    expect(staged()).toEqual([["my lib", "modified", "submodule", expect.stringMatching(/commit 2{7}/)]]);
  });

  test.each([
    ["a small file", Buffer.from([0, 1, 2, 255, 254])],
    [
      "noise",
      Buffer.concat([...Array(2000).keys()].map((n) => createHash("sha256").update(`${n}`).digest())),
    ],
    ["a file that inflates a thousandfold", Buffer.alloc(8_000_000)],
  ])("a binary patch gives the start of %s", (_name, content) => {
    const repo = aRepository({});
    repo.commit({ blob: content, text: "after\n" });
    const [blob, text] = parse(repo.git("show", "--binary")).files;
    expect(blob.bytes.length).toBeGreaterThanOrEqual(Math.min(content.length, 4096));
    expect(blob.bytes.length).toBeLessThanOrEqual(65_536);
    expect(content.subarray(0, blob.bytes.length).equals(blob.bytes)).toBe(true);
    expect(text.path).toBe("text");
  });

  test.each([
    ["format-patch", "--stdout", "--cover-letter"],
    ["log", "--patch"],
    ["log", "--patch", "--oneline"],
  ])("a series loses no line: %s %s %s", (...args) => {
    const repo = aRepository({ a: "0\n" });
    repo.commit({ a: "1\n", b: "passing\n" });
    repo.commit(
      { a: "2\n", b: null },
      "Two\n\n- item\n+ plus\n--- a/z\n+++ b/z\n@@ -1,9 +1,9 @@\n+z\nand so on\n",
    );
    const { files } = parse(repo.git(...args, "HEAD~2..HEAD"));
    expect(texts(files.flatMap(addedLines)).sort()).toEqual(["1", "2", "passing"]);
    expect(files.filter(({ path }) => path === "a")).toHaveLength(1);
  });

  test("a whole diff in a mail's message counts, because git am applies it", () => {
    const repo = aRepository({ a: "0\n", x: "old\n" });
    repo.commit({ a: "1\n" }, `One\n\n${HEADER}@@ -1 +1 @@\n-old\n+new\n`);
    const mail = repo.git("format-patch", "--stdout", "-1");
    repo.git("checkout", "HEAD~");
    repo.write({ mail });
    repo.git("am", "mail");
    expect(outline(mail).sort()).toEqual(outline(repo.git("show", "--format=")));
    expect(outline(mail)).toHaveLength(2);
  });

  test("lines that look like the end of a mail's message are content", () => {
    const repo = aRepository({ a: "--\nrow | 1\n" });
    repo.commit({ a: "first\nmiddle\n--\nrow | 1\n" });
    repo.commit({ a: "before\nmiddle\nrow | 1\nafter\n" });
    const mail = repo.git("format-patch", "--stdout", "--no-stat", "-1");
    expect(mail).toContain("\n---\n row | 1\n");
    expect(outline(mail)).toEqual([["a", "modified", "text", "before", "after"]]);
  });

  test("a file whose lines git left out is marked as unread", () => {
    const repo = aRepository({ a: "a\n" });
    repo.commit({ a: null });
    expect(parse(repo.git("show", "--irreversible-delete")).files[0].withheld).toMatch(/leaves out/);
  });

  test("the hunks turn any old file into the new one", () => {
    const repo = aRepository({});
    const line = fc.constantFrom(
      "",
      " ",
      "a",
      "b",
      "- ",
      "-- a/x",
      "++ b/x",
      "@@ -1 +1 @@",
      "\\ x",
      "diff --git a b",
    );
    const lines = fc.array(line, { maxLength: 30, size: "max" });
    const name = fc.string({ unit: fc.constantFrom(...'ab é"\\\t\n'), minLength: 1 });
    const property = fc.property(name, lines, lines, fc.nat(3), (path, before, after, context) => {
      repo.write({ [path]: `${[...before, "old"].join("\n")}\n` });
      repo.git("add", "--all");
      repo.write({ [path]: [...after, "new"].join("\n") });
      const [file, ...others] = parse(repo.git("diff", `-U${context}`)).files;
      const removed = new Set(removedLines(file).map(({ oldLine }) => oldLine));
      const rebuilt = [...before, "old"].filter((_text, index) => !removed.has(index + 1));
      for (const { newLine, text } of addedLines(file)) rebuilt.splice(newLine - 1, 0, text);
      expect([file.path, rebuilt, others]).toEqual([path, [...after, "new"], []]);
    });
    fc.assert(property, { seed: 7, numRuns: 60 });
  });
});

describe("output of diff", () => {
  function compare(...args) {
    const cwd = aFolder();
    writeFiles(`${cwd}/v1`, { "gone.txt": "x\n", "p and q.bin": "\0a", "src/my file": "a\n" });
    writeFiles(`${cwd}/v1.1`, { "new.txt": "y\n", "p and q.bin": "\0b", "src/my file": "b\n" });
    return spawnSync("diff", args, { cwd, encoding: "utf8" }).stdout;
  }

  test("two folders", () => {
    expect(outline(compare("-ruN", "v1", "v1.1"))).toEqual([
      ["gone.txt", "deleted", "text"],
      ["new.txt", "added", "text", "y"],
      ["p and q.bin", "modified", "binary"],
      ["src/my file", "modified", "text", "b"],
    ]);
  });

  test("files on one side only make the diff partial", () => {
    expect(parse(compare("-ru", "v1", "v1.1")).truncated).toMatch(/2 more/);
  });

  test.each([
    ["src/x.c.orig", "src/x.c", "src/x.c"],
    ["src/x.c", "src/x.c", "src/x.c"],
    ["/dev/null", "b/src/x.c", "src/x.c"],
    ["a/x.c  2024-01-01 10:00:00", "b/x.c  2024-01-01 10:00:01", "x.c"],
  ])("%s and %s", (before, after, path) => {
    expect(parse(`--- ${before}\n+++ ${after}\n@@ -0,0 +1 @@\n+a\n`).files[0].path).toBe(path);
  });
});

describe("diffs written by hand", () => {
  test("lines past the count are kept, and numbered", () => {
    const { files } = parse(
      `${HEADER}@@ -1 +1 @@\n-a\n+b\n+c\n\n+d\n\n--- a/y\n+++ b/y\n@@ -0,0 +1 @@\n+e\n`,
    );
    const added = files.map((file) => addedLines(file).map(({ newLine, text }) => `${newLine}${text}`));
    expect(added).toEqual([["1b", "2c", "4d"], ["1e"]]);
  });

  test("the path is the one that git apply would write", () => {
    expect(parse(`diff --git a/README b/README\n${HEADER}@@ -1 +1 @@\n-a\n+b\n`).files[0].path).toBe("x");
  });

  test("an escape sequence in content stays", () => {
    expect(outline(`${HEADER}@@ -0,0 +1 @@\n+\u001b[31mred\n`)[0][3]).toBe("\u001b[31mred");
  });

  test.each(["", " \r\n"])("%j is an empty diff", (text) => {
    expect(parse(text)).toEqual({ files: [] });
  });

  test.each([
    ["prose", "hello\n", /:1: this is not a unified diff/],
    ["a cut hunk", `${HEADER}@@ -1,3 +1,3 @@\n a\n-b\n`, /:3: this hunk has fewer lines/],
    [
      "a hunk cut by the next file",
      `${HEADER}@@ -1,3 +1,3 @@\n a\n${HEADER}@@ -1 +1 @@\n`,
      /:3: this hunk has/,
    ],
    ["a header alone", `diff --git a/x b/x\n${HEADER}`, /:4: a hunk should follow/],
    ["a hunk with no numbers", `${HEADER}@@ ... @@\n+a\n`, /:3: this hunk header/],
    ["a hunk with no file", "@@ -1 +1 @@\n-a\n+b\n", /:1: this hunk belongs to no file/],
    ["a stray line", `${HEADER}@@ -1 +1 @@\n-a\n+b\nwrapped\n+c\n`, /:7: this line belongs to no hunk/],
    ["a merge", "commit 1234567\n\ndiff --cc x\n", /:3: this is the combined diff/],
    [
      "a bad binary patch",
      "diff --git a/x b/x\nGIT binary patch\nliteral 4\nD12345\n",
      /:3: this binary patch/,
    ],
  ])("%s is refused", (_name, text, message) => {
    expect(() => parse(text)).toThrow(
      expect.objectContaining({ name: "UsageError", message: expect.stringMatching(message) }),
    );
  });
});

describe("bare hunks", () => {
  test("carry their heading and line numbers", () => {
    const lines = [
      { kind: "removed", text: "a", oldLine: 7 },
      { kind: "added", text: "b", newLine: 9 },
    ];
    expect(parseHunks("@@ -7 +9 @@ f()\n-a\n+b\n\\ No newline at end of file", "x")).toEqual([
      { oldStart: 7, newStart: 9, heading: "f()", lines },
    ]);
  });

  test.each(["@@ -1,2 +1,2 @@\n a", "+a"])("%j is refused", (patch) => {
    expect(() => parseHunks(patch, "x")).toThrow(/^x:1: /);
  });
});
