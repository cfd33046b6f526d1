import fc from "fast-check";
import { expect, test } from "vitest";
import { revealInvisible, stripInvisible } from "./invisible.ts";

const tags = (text: string) =>
  text.replace(/./gs, (char) => String.fromCodePoint(0xe0000 + char.charCodeAt(0)));

test.each([
  ["a family", "👨\u200D👩\u200D👧"],
  ["a skin tone and a joiner", "👩🏽\u200D💻"],
  ["a selector and a joiner", "🏳\uFE0F\u200D🌈 ❤\uFE0F"],
  ["a keycap", "1\uFE0F\u20E3"],
  ["the flag of Scotland", `🏴${tags("gbsct\x7F")}`],
  ["Persian", "می\u200Cخواهم"],
  ["Devanagari", "क्\u200Dष"],
  ["a kanji variant", "葛\u{E0100}城"],
  ["Thai word breaks", "ภาษา\u200Bไทย"],
  ["Hebrew with a mark", "שלום\u200F (Reeve)"],
  ["Arabic with an isolate", "مرحبا \u2066Reeve\u2069 بك"],
])("%s survives", (_name, text) => {
  expect(stripInvisible(text)).toBe(text);
  expect(revealInvisible(text)).toBe(text);
});

test.each([
  ["a\u202Eb", "ab", "a<U+202E>b"],
  ["שלום \u202Eab\u202C", "שלום ab", "שלום <U+202E>ab<U+202C>"],
  ["to\u2061ken", "token", "to<U+2061>ken"],
  ["a\u200Db", "ab", "a<U+200D>b"],
  ["a\u3164", "a", "a<U+3164>"],
  [`🏴${tags("hi\x7F")}`, "🏴", "🏴<U+E0068><U+E0069><U+E007F>"],
  ["😀\uFE01\uFE02", "😀", "😀<U+FE01><U+FE02>"],
])("hidden case %# is stripped from prose and written out in code", (text, stripped, revealed) => {
  expect(stripInvisible(text)).toBe(stripped);
  expect(revealInvisible(text)).toBe(revealed);
});

test("Latin text keeps its visible characters and no others", () => {
  const unit = fc.constantFrom(..."ab 1\n\u200B\u200C\u200D\u202A\u202C\u202E\u2066\u2069\uFE0F\u{E0041}");
  fc.assert(
    fc.property(fc.string({ unit }), (text) => stripInvisible(text) === text.replace(/[^ -~\n]/gu, "")),
    { seed: 1 },
  );
});
