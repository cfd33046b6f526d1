import { expect, test } from "vitest";
import { aChange } from "../../test/support/changes.ts";
import { realLines } from "./measure.ts";

test.each([
  ["an edited line, on both sides", { "a.ts": ["one\n", "two\n"] }, 2],
  ["a new file, without its blank lines", { "a.ts": "one\n\n  \ntwo\n" }, 2],
  ["a deleted file", { "a.ts": ["one\ntwo\n", null] }, 2],
  ["a lock file", { "web/package-lock.json": "one\ntwo\n" }, 0],
  ["a generated file", { "api.pb.go": "one\n" }, 0],
  ["indentation and line ends", { "a.ts": ["f(a,b)\ng()\n", "\tf(a, b)\r\n  g()\r\n"] }, 0],
  ["wrapping", { "a.ts": ["f(a, b)\n", "f(\n  a,\n  b\n)\n"] }, 0],
  ["a move to another file", { "a.ts": ["one\ntwo\n", null], "b.ts": "one\ntwo\n" }, 0],
  ["one edit amid a new indentation", { "a.ts": ["a\nb\nc\n", " a\n x\n c\n"] }, 2],
  ["a picture", { "a.png": new Uint8Array([0, 1]) }, 0],
])("%s", (_name, edits, lines) => {
  expect(realLines(aChange(edits).diff, new Set(["api.pb.go"]))).toBe(lines);
});
