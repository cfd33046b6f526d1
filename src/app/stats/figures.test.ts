import { expect, test } from "vitest";
import { costLines, leftOutOf, pullLines } from "../views/stats.ts";
import { figuresOf } from "./figures.ts";
import { periodOf } from "./period.ts";
import { seriesOf } from "./series.ts";

const NOW = new Date("2026-03-31T10:00:00Z");
const ALL = { since: null, until: null };
const MARCH = { since: "2026-03-01", until: "2026-03-31" };

const aPull = (fields = {}) => ({
  scope: "forge/1",
  number: 1,
  state: "merged",
  openedAt: "2026-03-02T10:00:00Z",
  reviewedAt: "2026-03-02T10:01:00Z",
  ending: { at: "2026-03-02T11:00:00Z", by: "reeve" },
  held: {},
  findings: [],
  usage: { calls: 1, inputTokens: 90, outputTokens: 10, costUsd: 0.02 },
  ...fields,
});
const found = (fate: string, fields = {}) => ({
  source: "model:quality",
  severity: "major",
  fate,
  count: 1,
  ...fields,
});
const figures = (pulls, period = ALL, rest = {}) =>
  figuresOf({ pulls, issues: [], spend: [], ...rest }, period);

test("holds that nobody felt are told apart", () => {
  const held = { findings: "2026-03-02T10:01:00Z", checks: "2026-03-02T10:02:00Z" };
  expect(pullLines(figures([aPull({ held }), aPull({ held, isHeldInShadow: true })]))).toContainEqual([
    "Held",
    "2 (1 only would have been, in shadow mode)",
  ]);
});

test.each([
  ["nothing", [], null],
  [
    "only what is open or unclear",
    ["open", "removed", "lapsed", "abandoned", "unknown"].map((one) => found(one)),
    null,
  ],
  ["what no author saw", [found("ignored", { isUnseen: true }), found("fixed", { isUnseen: true })], null],
  ["what only a maintainer could act on", [found("overridden", { needsPerson: true })], null],
  ["one that was ignored", [found("ignored")], 0],
  [
    "each way of saying no",
    ["fixed", "dismissed", "withdrawn", "overridden", "ignored"].map((one) => found(one)),
    0.2,
  ],
  ["three of a kind", [found("fixed", { count: 3 }), found("ignored"), found("open")], 0.75],
])("the resolution rate of %s", (_name, findings, rate) => {
  expect(figures([aPull({ findings })]).resolutionRate).toBe(rate);
});

test("findings are told apart by severity and source, and what is left out is said", () => {
  const findings = [
    found("ignored", { severity: "minor", count: 2 }),
    found("fixed", { source: "rule:secret", severity: "blocker" }),
    found("ignored", { isUnseen: true }),
  ];
  const all = figures([aPull({ findings })]);
  expect(all.findings).toMatchObject({
    bySeverity: [
      { severity: "blocker", resolutionRate: 1 },
      { severity: "minor", ignored: 2 },
    ],
    bySource: [{ source: "model:quality" }, { source: "rule:secret" }],
  });
  expect(leftOutOf(all)[0]).toMatch(/^1 finding that no author saw/);
});

test.each([
  ["on the last day", { ending: { at: "2026-03-31T23:59:59Z", by: "bot" } }, { merged: { byOtherBots: 1 } }],
  [
    "after it",
    { ending: { at: "2026-04-01T00:00:00Z", by: "reeve" } },
    { reviewed: 1, merged: { total: 0 } },
  ],
  [
    "after it, by its zone",
    { ending: { at: "2026-03-31T23:00:00-05:00", by: "reeve" } },
    { merged: { total: 0 } },
  ],
  ["reviewed before it", { reviewedAt: "2026-02-28T23:59:59Z" }, { reviewed: 0, merged: { byReeve: 1 } }],
  ["with no date for its end", { ending: undefined }, { merged: { total: 0 } }],
  ["reverted", { isReverted: true }, { reverted: { total: 1, byReeve: 1 } }],
  [
    "held three times, once before it",
    {
      held: {
        checks: "2026-02-01T00:00:00Z",
        findings: "2026-03-02T10:01:00Z",
        limits: "2026-03-02T10:01:00Z",
      },
    },
    { held: 1, heldFor: [{ cause: "findings" }, { cause: "limits" }] },
  ],
])("a period and a pull request %s", (_name, fields, pulls) => {
  expect(figures([aPull(fields)], MARCH).pulls).toMatchObject(pulls);
});

test("only a wait that was Reeve's counts as its time to review, and an old record's merge is by nobody known", () => {
  const others = [{ wasDraft: true }, { isOlderThanReeve: true }, { held: undefined, ending: undefined }];
  expect(figures([aPull(), ...others.map(aPull)])).toMatchObject({
    pulls: { reviewed: 4, merged: { byReeve: 3, byUnknown: 1 } },
    timeToFirstReview: { count: 1, medianSeconds: 60 },
    timeToMerge: { count: 3, medianSeconds: 3_600 },
    leftOut: { untimedReviews: 3, undatedEndings: 1 },
  });
});

test("an unknown price is never nothing, and calls are counted as `explain` counts them", () => {
  const unpriced = aPull({ usage: { calls: 5, inputTokens: 90, outputTokens: 10, costUsd: null } });
  const none = { calls: 0, unservedCalls: 0, inputTokens: 0, outputTokens: 0, dollars: 0, unpricedCalls: 0 };
  const review = { ...none, calls: 4, unservedCalls: 1, inputTokens: 100, unpricedCalls: 4 };
  const spend = [{ day: "2026-03-02", review, issue: none, fix: none }];
  expect(costLines(figures([unpriced], ALL, { spend }))).toEqual([
    ["Cost of reviews", "5 calls (1 not served), 100 tokens, price unknown"],
    ["Per pull request", "price unknown; median 100 tokens, of 1"],
  ]);
  expect(figures([unpriced, aPull()]).costPerPull).toMatchObject({ unpriced: 1, meanDollars: 0.02 });
});

test.each([
  [MARCH, 1, 31],
  [ALL, 1, 30],
  [{ since: "2025-04-01", until: null }, 7, 53],
  [{ since: "0001-01-01", until: "9999-12-31" }, 60_872, 60],
])("the plots of %j add up to the figures", (period, days, length) => {
  const pulls = [
    aPull({ findings: [found("fixed")] }),
    aPull({ ending: { at: NOW.toISOString(), by: "person" } }),
  ];
  const series = seriesOf(pulls, period, NOW);
  const total = (field: string) => series.steps.reduce((sum, step) => sum + step[field], 0);
  expect([series.days, series.steps.length]).toEqual([days, length]);
  expect(["reviewed", "byReeve", "byOthers", "fixed"].map(total)).toEqual([2, 1, 1, 1]);
});

test("the last days include today", () => {
  expect(periodOf({ days: "31" }, NOW)).toEqual(MARCH);
});

test.each([
  [{ days: "0" }, /whole number/],
  [{ days: "7", since: "2026-03-01" }, /either days or dates/],
  [{ since: "2026-02-30" }, /no date/],
  [{ until: "yesterday" }, /no date/],
  [{ since: "2026-03-02", until: "2026-03-01" }, /earlier day first/],
])("%j is no period", (choice, words) => {
  expect(() => periodOf(choice, NOW)).toThrow(words);
});
