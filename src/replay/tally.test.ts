import { expect, test } from "vitest";
import { NO_USAGE } from "../domain/review.ts";
import type { ReplayItem } from "./item.ts";
import { tally } from "./tally.ts";

const anItem = (change: Partial<ReplayItem>) =>
  ({
    id: "1",
    action: "hold",
    outcome: "merged",
    holds: [],
    unknown: [],
    findings: [],
    usage: NO_USAGE,
    ...change,
  }) as ReplayItem;
const heldBy = (...conditions: string[]) => conditions.map((condition) => ({ condition, why: "" }));

test.each([
  ["merge", "merged", 1, undefined],
  ["merge", "reverted", 0, "wrongMerges"],
  ["merge", "rejected", 0, "wrongMerges"],
  ["merge", "dropped", 0, "wrongMerges"],
  ["hold", "merged", 0, undefined],
  ["hold", "reverted", 1, undefined],
  ["hold", "rejected", 1, undefined],
  ["hold", "dropped", 1, undefined],
  ["close", "merged", 0, "wrongCloses"],
  ["close", "reverted", 1, undefined],
  ["close", "rejected", 1, undefined],
  ["close", "dropped", 1, undefined],
  ["unknown", "merged", null, undefined],
  ["unknown", "rejected", null, undefined],
] as const)("%s beside %s has an agreement of %s", (action, outcome, share, list) => {
  const summary = tally([anItem({ action, outcome })]);
  expect(summary.table[action][outcome]).toBe(1);
  expect(summary).toMatchObject({
    agreement: { share },
    wrongMerges: [],
    wrongCloses: [],
    ...(list && { [list]: ["1"] }),
  });
});

test("what Reeve itself ended is neither agreement nor a wrong decision", () => {
  const own = (["merge", "hold", "close"] as const).map((action) =>
    anItem({ id: action, action, holds: heldBy("size"), endedByReeve: true }),
  );
  expect(tally([...own, anItem({ id: "kept" })])).toMatchObject({
    agreement: { agreed: 0, compared: 1 },
    table: { merge: { merged: 0 }, hold: { merged: 1 } },
    holds: [{ alone: 0 }],
    wrongCloses: [],
    heldButKept: ["kept"],
    endedByReeve: ["merge", "hold", "close"],
  });
});

test("conditions are ranked, and one is alone only where lifting it would have merged what people kept", () => {
  const { holds } = tally([
    anItem({ holds: heldBy("size") }),
    anItem({ holds: heldBy("size"), outcome: "reverted" }),
    anItem({ holds: heldBy("size", "checks") }),
    anItem({ holds: heldBy("checks"), action: "unknown" }),
  ]);
  expect(holds).toEqual([
    { name: "size", items: 3, alone: 1 },
    { name: "checks", items: 2, alone: 0 },
  ]);
});

test("a source of blockers counts once an item, and advice not at all", () => {
  const finding = (source: string, severity: string) => ({ source, severity });
  const findings = [
    finding("rule:secret", "blocker"),
    finding("rule:secret", "blocker"),
    finding("model:tests", "nit"),
  ];
  expect(tally([anItem({ findings })]).blockers).toEqual([{ name: "rule:secret", items: 1 }]);
});

test.each([
  [[0.25, 0.5], 0.75],
  [[0.25, null], null],
  [[], 0],
])("costs of %j add up to %s", (costs, total) => {
  expect(tally(costs.map((costUsd) => anItem({ usage: { ...NO_USAGE, costUsd } }))).usage.costUsd).toBe(
    total,
  );
});
