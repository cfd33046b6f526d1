import { chmodSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { changeFromPatch } from "../../src/adapters/forge/diff/patch-file.ts";
import { addedLines, removedLines } from "../../src/domain/diff.ts";
import { UsageError } from "../../src/domain/errors.ts";
import { aRepository } from "../support/git.ts";
import { runs } from "./runs.ts";

const read = (text: string) => changeFromPatch(Buffer.from(text), "x.diff").diff;

const LOOKALIKES = [
  ...["", " ", "a", "b", "é", "-", "--", "- ", "-- a/x", "++ b/x", "+", " a | 1 +", "\\ x", "@@ -1 +1 @@"],
  ...["diff --git a/x b/x", "From 1234567 Mon Sep 17 00:00:00 2001", "Binary files a and b differ"],
];
const PATHS = ["a", "b/a", "a b/c", "é ü", 'q"t', "x and y", "tab\there", "end ", "-- a", "dev/null"];

const content = fc.record({
  lines: fc.array(fc.constantFrom(...LOOKALIKES), { maxLength: 12, size: "max" }),
  lineEnd: fc.constantFrom("\n", "\n", "\r\n"),
  isProgram: fc.boolean(),
  endsLastLine: fc.boolean(),
});
const tree = fc.dictionary(fc.constantFrom(...PATHS), content, { maxKeys: 5 });
const textOf = ({ lines, lineEnd, endsLastLine }) => lines.join(lineEnd) + (endsLastLine ? lineEnd : "");
const linesIn = (file) =>
  file && textOf(file)
    ? textOf(file)
        .replace(/\r?\n$/, "")
        .split(/\r?\n/)
    : [];

const COMMANDS = [
  ["diff", "HEAD^", "HEAD"],
  ["diff", "--no-prefix", "HEAD^", "HEAD"],
  ["diff", "--color=always", "HEAD^", "HEAD"],
  ["-c", "core.quotePath=false", "show", "--stat", "--patch", "--find-copies-harder"],
  ["format-patch", "-1", "--stdout"],
  ["format-patch", "-1", "--stdout", "--no-stat"],
];

test("git's diff of two trees, applied to the first, gives the second", () => {
  const repo = aRepository({});
  const commit = (files) => {
    repo.write(Object.fromEntries(PATHS.map((path) => [path, files[path] ? textOf(files[path]) : null])));
    for (const path of PATHS) if (files[path]?.isProgram) chmodSync(join(repo.root, path), 0o755);
    repo.git("add", "--all");
    repo.git("commit", "--quiet", "--allow-empty", "--message", "Change files");
  };
  const linesByPath = (files) =>
    Object.fromEntries(Object.keys(files).map((path) => [path, linesIn(files[path])]));

  const property = fc.property(tree, tree, fc.nat(3), (before, after, context) => {
    commit(before);
    // One file is moved as it is, since two random ones are seldom alike.
    const [moved] = Object.values(before);
    const target = {
      ...(moved && { "b/a": moved }),
      a: { ...moved, lines: [`new ${context}`], lineEnd: "\n" },
      ...after,
    };
    commit(target);
    for (const command of COMMANDS) {
      const printed = repo.git(...command, `-U${context}`);
      const { files } = printed.includes("diff --git") ? read(printed) : { files: [] };
      const rebuilt = linesByPath(before);
      for (const { status, path, oldPath = path } of files) {
        if (status === "deleted" || status === "renamed") delete rebuilt[oldPath];
      }
      for (const file of files.filter(({ status }) => status !== "deleted")) {
        const old = linesIn(before[file.oldPath ?? file.path]);
        const removed = new Map(removedLines(file).map(({ oldLine, text }) => [oldLine - 1, text]));
        const lines = old.filter((text, index) => removed.get(index) !== text);
        for (const { newLine, text } of addedLines(file)) lines.splice(newLine - 1, 0, text);
        rebuilt[file.path] = lines;
      }
      expect(rebuilt, printed).toEqual(linesByPath(target));
      expect(
        files.filter(({ withheld }) => withheld),
        printed,
      ).toEqual([]);
    }
  });
  fc.assert(property, runs(10));
});

const fileDiff = (name: string) => [
  `diff --git a/${name} b/${name}`,
  "index 1234567..89abcde 100644",
  `--- a/${name}`,
  `+++ b/${name}`,
  ...["@@ -1,2 +1,3 @@", " keep", "-old", `+mark ${name}1`, `+mark ${name}2`],
  ...["@@ -9 +10,2 @@", " keep", `+mark ${name}3`],
];
const mail = (name: string) => [
  ...[
    "From 1234567 Mon Sep 17 00:00:00 2001",
    "Subject: [PATCH] Change",
    "",
    "Why.",
    "---",
    ` ${name} | 4 +++-`,
    "",
  ],
  ...fileDiff(name),
  ...["-- ", "2.43.0", ""],
];
const SAMPLES = [
  [...fileDiff("a"), ...fileDiff("b")],
  [...fileDiff("a").slice(2), ...fileDiff("b").slice(2)],
  [...mail("a"), ...mail("b")],
  ["commit 1234567", "", "    Why.", "", ...fileDiff("a"), "", "commit 89abcde", "", ...fileDiff("b")],
];
const STRAYS = [
  ...LOOKALIKES,
  "-- ",
  "---",
  "commit 1234567",
  "GIT binary patch",
  "literal 5",
  "@@",
  "rename to c",
];

const MUTATIONS: ((lines: string[], at: number, stray: string) => string[])[] = [
  (lines, at) => lines.toSpliced(at, 1),
  (lines, at) => lines.toSpliced(at, 3),
  (lines, at) => lines.slice(0, at),
  (lines, at) => lines.slice(at),
  (lines, at) => lines.toSpliced(at, 0, ...lines.slice(at, at + 1)),
  (lines, at) => lines.toSpliced(at, 2, ...lines.slice(at, at + 2).reverse()),
  (lines, at, stray) => lines.toSpliced(at, 0, stray),
  (lines, at, stray) => lines.toSpliced(at, 1, stray),
  (lines, at) => lines.map((line, index) => (index === at ? line.slice(0, line.length >> 1) : line)),
  (lines, at) => lines.map((line, index) => (index === at ? line.replace(/,\d/g, `,${at % 5}`) : line)),
];

/** The sample's added lines, but for any that the damage has put into the free text of a mail. */
function marksIn(lines: string[]): string[] {
  let isText = false;
  return lines.filter((line, index) => {
    if (/^(?:From |Subject: |-- ?$)/.test(line))
      isText = lines.some((one) => /^(?:From |Subject: )/.test(one));
    else if (line.startsWith("@@ -") && lines[index - 1]?.startsWith("+++ ")) isText = false;
    return !isText && line.startsWith("+mark");
  });
}

test("a damaged diff is refused with its place, or keeps every added line", () => {
  const mutation = fc.tuple(fc.constantFrom(...MUTATIONS), fc.nat(1000), fc.constantFrom(...STRAYS));
  const mutated = fc
    .tuple(fc.constantFrom(...SAMPLES), fc.array(mutation, { minLength: 1, maxLength: 3 }))
    .map(([sample, all]) =>
      all.reduce((lines, [mutate, at, stray]) => mutate(lines, at % (lines.length || 1), stray), sample),
    );

  const property = fc.property(mutated, (lines) => {
    let kept: string[];
    try {
      kept = read(`${lines.join("\n")}\n`)
        .files.flatMap(addedLines)
        .map(({ text }) => `+${text}`);
    } catch (error) {
      expect(error).toBeInstanceOf(UsageError);
      expect(error.message).toMatch(/^x\.diff:\d+/);
      return;
    }
    expect(kept).toEqual(expect.arrayContaining(marksIn(lines)));
  });
  fc.assert(property, runs(2000));
});
