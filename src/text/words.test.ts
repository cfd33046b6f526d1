import { expect, test } from "vitest";
import { dollarsText } from "./words.ts";

test.each([
  [null, "price unknown"],
  [0, "$0.00"],
  [0.004, "under $0.01"],
  [1.239, "$1.24"],
])("a cost of %s reads as %s", (dollars, text) => {
  expect(dollarsText(dollars)).toBe(text);
});
