import { expect, test } from "vitest";
import { taking } from "./endings.ts";

test("a flood of orders is bounded, and the newest on the forge stays taken", () => {
  const ids = (prefix) => Array.from({ length: 500 }, (_, index) => `${prefix}-${index}`);
  const { taken } = taking(taking({ taken: [] }, ids("comment")), ids("asked"));
  expect(taken).toHaveLength(400);
  expect(taken).toContain("comment-499");
});
