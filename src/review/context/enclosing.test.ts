import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { aChange, aPatch } from "../../../test/support/changes.ts";
import { parseHunks } from "../../adapters/forge/diff/hunks.ts";
import { addedLines, removedLines } from "../../domain/diff.ts";
import { ServiceError } from "../../domain/errors.ts";
import { withEnclosingContext } from "./enclosing.ts";

const times = (count, line) => Array.from({ length: count }, (_, index) => line.replace("N", index));
const textOf = (lines) => lines.map((line) => `${line}\n`).join("");
const edit = (lines, end = "\n") => {
  const text = lines.join(end) + end;
  return [text, text.replace("OLD", "NEW")];
};

/** The first and last new line of each hunk. */
async function shown(change) {
  const [file] = (await withEnclosingContext(change)).diff.files;
  return file.hunks.map(({ lines }) => {
    const numbers = lines.flatMap((line) => line.newLine ?? []);
    return [numbers[0], numbers.at(-1)];
  });
}

test.each([
  ["a.ts", "", "export function f(a: number): void {", "}", ""],
  ["a.ts", "class A {", "  async f<T>(a: T) {", "}", "}"],
  ["a.tsx", "", "const F = ({ a }: P) => {", "return <b>{a}</b>; };", ""],
  ["a.MJS", "", "function* f() {", "}", ""],
  ["a.py", "", "@route\ndef f(a):", "    return a", ""],
  ["a.go", "package a", "func (s *S) F() {", "}", ""],
  ["a.rs", "impl S {", "fn f(&self) {", "}", "}"],
  ["A.java", "class A {", "void f() {", "}", "}"],
])("%s shows the whole of %s %s", async (path, open, signature, end, close) => {
  const body = times(15, "    callN();");
  const fn = [...signature.split("\n"), ...body, "    OLD();", ...body, end];
  const lines = [open, ...times(19, ""), ...fn, ...times(20, ""), close];
  expect(await shown(aChange({ [path]: edit(lines) }))).toEqual([[21, 20 + fn.length]]);
});

const steps = (count) => times(count, "  stepN();");
const plain = [...steps(30), "OLD", ...steps(30)];
const callback = ["  each((x) => {", "  OLD();", "  });"];

test.each([
  ["another language gets ten lines", "a.rb", edit(plain), [[21, 41]]],
  ["so does code outside any function", "a.ts", edit(plain), [[21, 41]]],
  ["CRLF and a byte order mark change nothing", "a.rb", edit(["\uFEFFOLD", ...steps(30)], "\r\n"), [[1, 11]]],
  [
    "a callback brings its caller",
    "a.ts",
    edit(["function f() {", ...steps(30), ...callback, "}"]),
    [[1, 35]],
  ],
  [
    "a huge function gives its signature and a window",
    "a.ts",
    edit(["function f(", "  a,", ") {", ...steps(200), "OLD();", ...steps(200), "}"]),
    [
      [1, 3],
      [184, 224],
    ],
  ],
  ["a very long line is not added", "a.rb", edit(["x".repeat(5_000), ...steps(5), "OLD"]), [[2, 7]]],
  ["a huge file stays", "a.rb", edit([...plain, "x".repeat(400_000)]), [[28, 34]]],
  ["broken code is no fault", "a.ts", edit(["}}} ((( `", ...plain]), [[22, 42]]],
])("%s", async (_name, path, sides, expected) => {
  expect(await shown(aChange({ [path]: sides }))).toEqual(expected);
});

test("a file that breaks the parser gets plain lines, and spoils no other", async () => {
  const nested = [...plain, "a=>".repeat(100_000)];
  expect(await shown(aChange({ "A.java": edit(nested) }))).toEqual([[21, 41]]);
  const sound = ["class B { void f() {", ...steps(30), "OLD();", "} }"];
  expect(await shown(aChange({ "B.java": edit(sound) }))).toEqual([[1, 33]]);
});

test("two hunks of one function become one", async () => {
  const before = textOf(["function f() {", "OLD();", ...steps(40), "OLD();", "}"]);
  const change = aChange({ "a.js": [before, before.replaceAll("OLD", "NEW")] });
  expect(change.diff.files[0].hunks).toHaveLength(2);
  expect(await shown(change)).toEqual([[1, 44]]);
});

test.each([
  ["def f():", ""],
  ["class Far:", "class Far:"],
])("a removal without context, under the heading %s", async (heading, kept) => {
  const change = aChange({ "a.py": ["def f():\n  a()\n  b()\nc()\n", "def f():\n  a()\nc()\n"] });
  change.diff.files[0].hunks = parseHunks(`@@ -3 +2,0 @@ ${heading}\n-  b()\n`, "patch");
  const [file] = (await withEnclosingContext(change)).diff.files;
  expect(file.hunks).toEqual(parseHunks(`@@ -1,3 +1,2 @@ ${kept}\n def f():\n   a()\n-  b()\n`, "patch"));
});

test.each([
  ["is absent", async () => undefined],
  ["cannot be read", () => Promise.reject(new Error("gone"))],
  ["is another file", async () => Buffer.from(textOf(times(70, "otherN")))],
  ["is too short", async () => Buffer.from("one\n")],
])("the hunks stay when the file %s", async (_name, readAfter) => {
  const change = aPatch({ "a.ts": edit(plain) }, { readAfter });
  expect((await withEnclosingContext(change)).diff).toEqual(change.diff);
});

test("reads at most 40 files, and none that has nothing more to show", async () => {
  const readAfter = vi.fn(async () => undefined);
  const edited = times(60, "fN.ts");
  const others = { "new.ts": "a\n", "old.ts": ["a\n", null], "yarn.lock": edit(plain) };
  const binary = { "a.bin": [Buffer.of(0), Buffer.of(1)] };
  const edits = { ...others, ...binary, ...Object.fromEntries(edited.map((path) => [path, edit(plain)])) };
  await withEnclosingContext(aChange(edits, { readAfter }));
  expect(readAfter.mock.calls.flat()).toEqual(edited.slice(0, 40));
});

test("a rate limit ends the reading", async () => {
  const limit = new ServiceError({ message: "slow down", transient: true, retryAfterMs: 1 });
  const readAfter = vi.fn(() => Promise.reject(limit));
  await withEnclosingContext(aChange({ "a.ts": edit(plain), "b.ts": edit(plain) }, { readAfter }));
  expect(readAfter).toHaveBeenCalledTimes(1);
});

test("no line is lost, altered, doubled or misnumbered", async () => {
  const row = fc.record({
    text: fc.constantFrom("function f() {", "}", "a();", "b();", "c(() => {", "});", "", "x".repeat(500)),
    fate: fc.integer({ min: 0, max: 24 }),
  });
  const rows = fc.array(row, { maxLength: 250, size: "max" });
  const property = fc.asyncProperty(rows, fc.constantFrom("a.js", "a.txt"), async (lines, path) => {
    const [before, after] = [0, 1].map((gone) => lines.filter((l) => l.fate !== gone).map((l) => l.text));
    const change = aChange({ [path]: [textOf(before), textOf(after)] });
    const [[original], [file]] = [change.diff.files, (await withEnclosingContext(change)).diff.files];
    expect([addedLines(file), removedLines(file)]).toEqual([addedLines(original), removedLines(original)]);
    const all = file.hunks.flatMap((hunk) => hunk.lines);
    const kept = new Set(all);
    expect(original.hunks.flatMap((hunk) => hunk.lines).filter((line) => !kept.has(line))).toEqual([]);
    for (const [side, start, source] of [
      ["oldLine", "oldStart", before],
      ["newLine", "newStart", after],
    ]) {
      const numbers = all.flatMap((line) => line[side] ?? []);
      expect(numbers).toEqual([...new Set(numbers)].sort((one, other) => one - other));
      for (const hunk of file.hunks) {
        const own = hunk.lines.filter((line) => side in line);
        expect(own.map((line) => [line[side], line.text])).toEqual(
          own.map((_, index) => [hunk[start] + index, source[hunk[start] + index - 1]]),
        );
      }
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 150 });
});
