import { expect, test } from "vitest";
import { A_TOKEN } from "../../../test/support/secrets.ts";
import { createMask } from "../../text/secrets.ts";
import { replaced, rewritten } from "./text-edits.ts";

const mask = createMask([]);
const WITH_SECRET = `one\nkey(${A_TOKEN});\ntwo\n`;

test.each([
  ["line ends and the mark", "\uFEFFa\r\nb\r\nc\r\n", "a\nb", "x\ny\nz", "\uFEFFx\r\ny\r\nz\r\nc\r\n"],
  ["mixed line ends", "a\nb\r\nc\n", "b", "x\ny", "a\nx\r\ny\r\nc\n"],
  ["a final newline", "a\nb\n", "b\n", "c", "a\nc\n"],
  ["no final newline", "a\nb", "b", "c\n", "a\nc"],
  ["a hidden character", "a\u200Bb c\n", "c", "$&", "a\u200Bb $&\n"],
  ["a secret above", WITH_SECRET, "\ntwo", "\n2", WITH_SECRET.replace("two", "2")],
  ["a secret below", WITH_SECRET, "one\n", "1\n", WITH_SECRET.replace("one", "1")],
  ["a mask that the file spells out", 'is("[masked]")', 'is("[masked]', 'be("[masked]', 'be("[masked]")'],
])("a replacement keeps %s", async (_name, old, from, to, result) => {
  expect(await replaced(old, from, to, mask)).toBe(result);
});

test.each([
  ["what is absent", "three", "x", "not in the file"],
  ["what is there twice", "o", "x", "more than once"],
  ["a right guess at a secret", A_TOKEN.slice(0, 8), "x", "not in the file"],
  ["a masked line", "key([masked])", "use([masked])", "cannot be changed"],
  ["with a mask", "one", "[masked]", "cannot be written"],
  ["with an escape", "one", "o<U+200B>ne", "cannot be written"],
  ["with a cut line", "one", "o [line cut]", "cannot be written"],
])("replacing %s is refused", async (_name, from, to, why) => {
  await expect(replaced(WITH_SECRET, from, to, mask)).rejects.toThrow(why);
});

test("a replacement may not take away what a secret is known by", async () => {
  const byContext = async (text) => text.replace(/(?<=secret:\n).*/, "[masked]");
  await expect(replaced("secret:\nplum\n", "secret", "fruit", byContext)).rejects.toThrow("uncover");
});

test.each([
  ["a new file", undefined, "a\r\nb", "a\r\nb"],
  ["line ends, the mark and the final newline", "\uFEFFa\r\n", "b\nc", "\uFEFFb\r\nc\r\n"],
  ["no final newline", "a\nb", "c\r\nd\n", "c\nd"],
  ["an emptied file", "a\n", "", ""],
])("writing keeps %s", async (_name, old, text, result) => {
  expect(await rewritten(old, text, mask)).toBe(result);
});

test.each([
  ["a secret", WITH_SECRET, "a", "use replace_text"],
  ["a hidden character", "a\u200Bb\n", "a", "use replace_text"],
  ["a line too long to show", "a".repeat(2_000), "a", "use replace_text"],
  ["mixed line ends", "a\r\nb\n", "a", "use replace_text"],
  ["nothing, with a mask", undefined, "key([masked])", "cannot be written"],
])("writing over %s is refused", async (_name, old, text, why) => {
  await expect(rewritten(old, text, mask)).rejects.toThrow(why);
});
