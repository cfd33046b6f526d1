import fc from "fast-check";
import { expect, test } from "vitest";
import { forTerminal } from "./terminal.ts";

test.each([
  ["colours", "\x1B[1;31mred\x1B[0m", "red"],
  ["an eight-bit sequence", "a\x9B2Jb", "ab"],
  ["a hyperlink", "\x1B]8;;https://example.com\x1B\\here\x1B]8;;\x07", "here"],
  ["a title that never ends", "\x1B]0;one\ntwo", "0;one\ntwo"],
  ["overwriting", "bad\rgood\b", "badgood"],
  ["reordering", "a\u202Eb\u2066שלום\u2069", "abשלום"],
])("removes %s", (_name, text, printed) => {
  expect(forTerminal(text)).toBe(printed);
});

test("keeps lines, tabs and emoji", () => {
  expect(forTerminal("a\r\n\tb 👩\u200D💻\n")).toBe("a\n\tb 👩\u200D💻\n");
});

test("no control survives, however the pieces are nested", () => {
  const unit = fc.constantFrom(..."\x1B\x9B\x9D\x07\r\0[]0;m\\\u202E\u200B");
  fc.assert(
    fc.property(fc.string({ unit }), (text) => /^[ -~]*$/.test(forTerminal(text))),
    { seed: 1 },
  );
});
