import fc from "fast-check";
import { expect, test } from "vitest";
import { inertText } from "./runner.ts";

test("no text gives the runner a command", () => {
  const piece = fc.constantFrom(
    ":",
    "::",
    "#",
    "##[",
    "[",
    " ",
    "\t",
    "\n",
    "\r",
    "\u0085",
    "\u200b",
    "error",
  );
  const property = fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
    expect(inertText(pieces.join(""))).not.toMatch(/^[\s\u0085]*::|##\[/m);
  });
  fc.assert(property, { seed: 7, numRuns: 2_000 });
});

test("ordinary text is left as it is", () => {
  expect(inertText("Use std::vector [#7]\n")).toBe("Use std::vector [#7]\n");
});
