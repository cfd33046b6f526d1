import { expect, test } from "vitest";
import { costOfFix, costOfPush } from "../../../test/support/review-cost.ts";

test("a one-file push to 20 files of 200 lines sends at most 20% of the first review", async () => {
  const { push, share } = await costOfPush();
  expect(push.review.read).toHaveLength(20);
  expect(share).toBeLessThanOrEqual(0.2);
});

test("a 200-line fix costs at most $0.10, with a round of tools, a finding and the second opinion", async () => {
  const { calls, dollars } = await costOfFix({ findsDefect: true, looksUp: true });
  expect(calls).toBe(3);
  expect(dollars).toBeLessThanOrEqual(0.1);
});
