import { expect, test } from "vitest";
import { editsClash } from "./conflicts.ts";

const lines = (letters) => [...letters].map((letter) => `${letter}\n`).join("");

test.each([
  ["one line changed in two ways", "aXcde", "aYcde", true],
  ["neighbouring lines", "aXcde", "abYde", true],
  ["two insertions at one place", "abXcde", "abYcde", true],
  ["a line changed and deleted", "aXcde", "acde", true],
  ["the same edit", "aXcde", "aXcde", false],
  ["edits with a line between them", "aXcde", "abcYe", false],
  ["insertions with a line between them", "aXbcde", "abYcde", false],
])("%s", (_name, ours, theirs, clash) => {
  expect(editsClash(lines("abcde"), lines(ours), lines(theirs))).toBe(clash);
  expect(editsClash(lines("abcde"), lines(theirs), lines(ours))).toBe(clash);
});
