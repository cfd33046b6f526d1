import fc from "fast-check";
import { expect, test } from "vitest";
import { parseTop } from "./json-top.ts";

function top(value, levels) {
  if (typeof value !== "object" || value === null) return value;
  const entries = levels > 0 ? Object.entries(value).map(([key, one]) => [key, top(one, levels - 1)]) : [];
  return Array.isArray(value) ? entries.map(([, one]) => one) : Object.fromEntries(entries);
}

test("it agrees with JSON.parse on the top levels, whatever the strings hold", () => {
  const stringUnit = fc.constantFrom('"', "\\", "{", "}", "[", "]", ",", "a", "é");
  const property = fc.property(
    fc.jsonValue({ stringUnit }),
    fc.nat(3),
    fc.nat(2),
    (value, levels, indent) => {
      const text = JSON.stringify(value, null, indent);
      expect(parseTop(text, levels)).toEqual(top(JSON.parse(text), levels));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a text that breaks off anywhere is refused", () => {
  const text = JSON.stringify({ a: { b: { c: ['}\\"', {}] }, d: 1 }, e: "]" });
  for (let end = 0; end < text.length; end++)
    expect(() => parseTop(text.slice(0, end), 2), text.slice(0, end)).toThrow(SyntaxError);
});
