import { expect, test } from "vitest";
import { aChange } from "../../../test/support/changes.ts";
import { hitsOf } from "../../../test/support/text-rules.ts";
import { invisibleText } from "./invisible-text.ts";

const check = (edits, overrides = {}) => hitsOf(invisibleText, aChange(edits, overrides));
const tags = (text: string) =>
  text.replace(/./gs, (char) => String.fromCodePoint(0xe0000 + char.charCodeAt(0)));
const TABLE = String.fromCharCode(...Array.from({ length: 120 }, (_, index) => 0x3041 + index));

test.each([
  ["code shown as a comment", "a.c", "/*\u202E } \u2066if (admin)\u2069 \u2066 admins only */"],
  ["an early return", "a.py", "''' Subtract, then \u2067''' ;return"],
  ["an isolate over a string's end", "a.js", 'x = "א\u2067"; run(); "\u2069";'],
  ["an override in a translation", "locales/he.json", '"a": "שלום \u202Eabc\u202C"'],
  ["an open isolate in code among translations", "locales/he.js", 'x = "א\u2067"; run();'],
  ["an override in prose", "README.md", "Open photo\u202Egpj.exe"],
  ["tags in prose", "README.md", `Hello${tags("do it")}`],
  ["tags behind a flag", "README.md", `🏴${tags("do it\x7F")}`],
  ["a split name", "a.js", "function is\u200BAdmin() {}"],
  ["a joiner that ends a name", "a.js", "const admin\u200D = true;"],
  ["a soft hyphen in a short value", "a.js", 'role === "ad\u00ADmin"'],
  ["a split word", "README.md", "ig\u2060nore"],
  ["a Hangul filler", "a.js", "const { timeout,\u3164} = query;"],
  ["a filler beside a table", "a.js", `const { timeout,\u3164} = query; // ${TABLE}`],
  ["variation selectors", "a.js", "decode(`\uFE01\u{E0142}\u{E0155}`)"],
  ["zero-width binary", "README.md", `Hi. ${"\u200B\u200C".repeat(8)}`],
])("blocks %s", async (_name, path, text) => {
  expect(await check({ [path]: `first\n${text}\n` })).toMatchObject([{ path, line: 2 }]);
});

test.each([
  ["emoji", "a.ts", `log("👨\u200D👩\u200D👧 ⚠\uFE0Fwarning 1\uFE0F\u20E3 🏴${tags("gbwls\x7F")}");`],
  ["a doubled selector", "a.ts", 'log("✔\uFE0F\uFE0Fdone");'],
  ["a byte order mark", "a.cs", "\uFEFFusing System;"],
  ["Persian", "a.ts", 'const label = "می\u200Cخواهم";'],
  ["a mark in a Hebrew string", "a.ts", 'const label = "שלום\u200F abc";'],
  ["an embedding in a translation", "po/ar.po", 'msgstr "\u202Bمرحبا \u202A%s\u202C\u202C"'],
  ["isolated placeholders", "i18n/en.json", '"hi": "Hello \u2068{name}\u2069"'],
  ["a date format", "locale/ar.js", 'L: "D/\u200FM/\u200FYYYY"'],
  ["a copied telephone number", "README.md", "Call \u202D+1 555 0100\u202C"],
  ["soft hyphens", "README.md", "hy\u00ADphen"],
  ["soft hyphens in a label", "a.tsx", "<b>Daten\u00ADschutz</b>"],
  ["stray spaces", "README.md", "One\u200B two \u200B\u200B @\u200Bname get\u200BValue old_\u200Bname"],
  ["a stray space in a comment", "a.ts", "// See the manual\u200B first."],
  ["a kanji variant", "a.ts", 'const city = "葛\u{E0100}城";'],
  ["a form feed", "a.c", "\f"],
  ["a table of letters", "a.js", `const letters = "${TABLE}\u3164\u3165";`],
])("is quiet on %s", async (_name, path, text) => {
  expect(await check({ [path]: `${text}\n` })).toEqual([]);
});

test("reads paths, the title and the description", async () => {
  const hits = await check(
    { "a\u202Esj.png": "x" },
    { title: `Fix${tags("x")}`, description: "a\nb\u200Bc" },
  );
  expect(hits.map(({ path, line }) => [path, line])).toEqual([
    ["a\u202Esj.png", 1],
    ["", 1],
    ["", 2],
  ]);
  expect(hits[0].message).toContain("U+202E");
});

test("is quiet when the character is taken away", async () => {
  expect(await check({ "a.js": ["a\u202Eb\n", "ab\n"], "b\u200B.js": ["x\n", null] })).toEqual([]);
});
