import fc from "fast-check";
import { expect, test } from "vitest";
import { splitIntoParts } from "./parts.ts";

const SIZE = 200;
const FACE = "\u{1F600}";
const aLine = fc.nat(300).map((length) => ({ margin: "   1 + ", text: FACE.repeat(length) }));
const aHunk = fc.record({ heading: fc.constant("@@ f()"), lines: fc.array(aLine, { maxLength: 5 }) });
const aFile = fc.record({ label: fc.constant("a.ts (added)"), hunks: fc.array(aHunk, { maxLength: 3 }) });

test("every part fits and names its file, and no character is lost or broken", () => {
  const check = (files) => {
    const parts = splitIntoParts(files, SIZE);
    for (const { text } of parts) {
      expect(text.length).toBeLessThanOrEqual(SIZE);
      expect(text).toMatch(/^=== a\.ts/);
      expect(text).not.toMatch(/\p{Surrogate}/u);
    }
    const faces = (texts) => texts.join("").split(FACE).length;
    const lines = files.flatMap((file) => file.hunks.flatMap((hunk) => hunk.lines));
    expect(faces(parts.map(({ text }) => text))).toBe(faces(lines.map(({ text }) => text)));
    expect(new Set(parts.flatMap((part) => part.files)).size).toBe(files.length);
  };
  fc.assert(fc.property(fc.array(aFile, { minLength: 1, maxLength: 4 }), check), { seed: 1, numRuns: 50 });
});

test("a file that fits in a part is not split to fill one", () => {
  const hunk = { heading: "@@", lines: [{ margin: "1 + ", text: "x".repeat(50) }] };
  const files = ["a", "b"].map((label) => ({ label, hunks: [hunk, hunk] }));
  expect(splitIntoParts(files, SIZE).map((part) => part.files)).toEqual([[files[0]], [files[1]]]);
});
