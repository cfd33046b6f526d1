import { expect, test } from "vitest";
import { editsFor } from "./edits.ts";

const at = (line: number, before: string, after: string, id = `at${line}`) => ({
  id,
  path: "a",
  line,
  endLine: line + before.split("\n").length - 1,
  before,
  after,
});
const apply = (file: string | Uint8Array | undefined, ...suggestions: ReturnType<typeof at>[]) =>
  editsFor(suggestions, async () => (typeof file === "string" ? Buffer.from(file) : file));

test.each([
  ["one line", "a\nb\nc\n", [at(2, "b", "B")], "a\nB\nc\n"],
  [
    "a longer text moves no later one",
    "a\nb\nc\nd\n",
    [at(1, "a", "1\n2"), at(3, "c\nd", "3")],
    "1\n2\nb\n3\n",
  ],
  ["neighbours", "a\nb\n", [at(2, "b", "B"), at(1, "a", "A")], "A\nB\n"],
  ["CRLF", "a\r\nb\r\n", [at(1, "a", "1\n2")], "1\r\n2\r\nb\r\n"],
  ["mixed line ends", "a\r\nb\nc\r\n", [at(2, "b", "1\n2")], "a\r\n1\n2\nc\r\n"],
  ["no last newline", "a\r\nb", [at(2, "b", "1\n2")], "a\r\n1\r\n2"],
  ["a file of one unended line", "a", [at(1, "a", "1\n2")], "1\n2"],
  ["tabs", "\ta\t\n", [at(1, "\ta\t", "\t\tb")], "\t\tb\n"],
  ["a byte order mark", "\uFEFFa\nø\n", [at(1, "a", "A")], "\uFEFFA\nø\n"],
  ["the second of two equal lines", "x\nx\n", [at(2, "x", "$&")], "x\n$&\n"],
  ["a bare carriage return ends no line", "a\rb\nc\n", [at(2, "c", "C")], "a\rb\nC\n"],
])("%s", async (_name, file, suggestions, text) => {
  expect(await apply(file, ...suggestions)).toMatchObject({ edits: [{ path: "a", text }], skipped: [] });
});

test.each([
  ["lines that have moved", "new\na\n", at(1, "a", "A"), "not as the review quoted"],
  ["other indentation", "  a\n", at(1, "\ta", "A"), "not as the review quoted"],
  ["a line past the end", "a\n", at(2, "", "A"), "not as the review quoted"],
  ["Latin-1", Buffer.from("a\n\xe9\n", "latin1"), at(1, "a", "A"), "not UTF-8"],
  ["a link, or no file", undefined, at(1, "a", "A"), "cannot be read"],
])("skipped: %s", async (_name, file, suggestion, why) => {
  const skipped = [{ id: suggestion.id, why: expect.stringContaining(why) }];
  expect(await apply(file, suggestion)).toEqual({ edits: [], applied: [], skipped });
});

test("of two that overlap, the first is applied", async () => {
  expect(await apply("a\nb\nc\n", at(2, "b\nc", "X"), at(1, "a\nb", "Y"))).toMatchObject({
    edits: [{ text: "a\nX\n" }],
    skipped: [{ id: "at1", why: "it changes the same lines as `at2`" }],
  });
});

test("the same change from two findings is made once, and neither is skipped", async () => {
  const twice = [at(2, "b", "X"), { ...at(2, "b", "X"), id: "again" }];
  expect(await apply("a\nb\n", ...twice)).toMatchObject({ edits: [{ text: "a\nX\n" }], skipped: [] });
});
