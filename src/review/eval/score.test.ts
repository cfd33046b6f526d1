import { expect, test } from "vitest";
import { NO_USAGE } from "../../domain/review.ts";
import { scoreByPlace } from "./labels.ts";
import { expectedIn } from "./martian.ts";
import { scoreOf, totalsOf } from "./score.ts";

const verdict = (decision = "request-changes", complete = true) => ({ decision, complete, reason: "" });
const aFinding = (facts) => ({
  path: "a.ts",
  line: 10,
  severity: "major",
  source: "model:quality",
  ...facts,
});
const countsOf = (score) => [score.truePositives, score.falsePositives, score.falseNegatives];

/** `key` has a letter for each defect, `x` for one that does not count. A pair is a finding and a defect. */
function score(key, findings, pairs = "", ...outcome) {
  return scoreOf({
    verdict: verdict(...outcome),
    expected: [...key].map((text) => ({ text, counts: text !== "x" })),
    findings: Array.from({ length: findings }, () => aFinding()),
    matches: (pairs.match(/\d\w/g) ?? []).map(([at, text]) => ({
      finding: +at,
      expected: key.indexOf(text),
    })),
  });
}

test.each([
  ["all found", "ab", 2, "0a 1b", [2, 0, 0], [1, 1, 1]],
  ["some of each", "abcd", 2, "0a", [1, 1, 3], [1 / 2, 1 / 4, 1 / 3]],
  ["silence", "a", 0, "", [0, 0, 1], [null, 0, 0]],
  ["a false alarm on clean code", "", 1, "", [0, 1, 0], [0, null, 0]],
  ["nothing to find, and nothing found", "", 0, "", [0, 0, 0], [null, null, null]],
  ["one defect reported twice", "a", 2, "0a 1a 1a", [1, 0, 0], [1, 1, 1]],
  ["one finding for two defects", "ab", 1, "0a 0b", [2, 0, 0], [1, 1, 1]],
  ["a match outside the profile", "ax", 1, "0x", [0, 0, 1], [null, 0, 0]],
  ["a miss outside the profile", "ax", 1, "0a", [1, 0, 0], [1, 1, 1]],
])("%s", (_name, key, findings, pairs, counts, rates) => {
  const scored = score(key, findings, pairs);
  expect([countsOf(scored), [scored.precision, scored.recall, scored.f1]]).toEqual([counts, rates]);
});

test.each([
  ["a", "approve", true, false],
  ["a", "needs-human", false, false],
  ["a", "request-changes", false, false],
  ["", "approve", false, false],
  ["", "needs-human", false, false],
  ["", "request-changes", false, true],
  ["", "close", false, true],
  ["x", "approve", false, false],
  ["x", "request-changes", false, false],
])("with the key %j, %s is a false approval: %s, a false rejection: %s", (key, decision, ...expected) => {
  const { falseApproval, falseRejection } = score(key, 0, "", decision);
  expect([falseApproval, falseRejection]).toEqual(expected);
});

test("totals sum the counts, keep incomplete reviews in, and leave skipped cases out of all but the cost", () => {
  const usage = { calls: 1, inputTokens: 10, outputTokens: 2, costUsd: 0.5 };
  const results = [
    score("abc", 4, "0a 1b 2c"),
    score("a", 0, "", "approve"),
    score("a", 0, "", "needs-human", false),
    score("", 0, "", "needs-human", false),
    score("", 0, "", "approve"),
    { skipped: "gone", judgeUsage: { ...NO_USAGE, calls: 1, costUsd: null } },
  ];
  expect(totalsOf(results.map((result) => ({ ...result, usage })))).toEqual({
    ...{ scored: 5, skipped: 1, incomplete: 2 },
    ...{ medianTokens: 12, medianCostUsd: 0.5 },
    ...{ faulty: 3, faultyBlocked: 1, falseApprovals: 1, clean: 2, cleanApproved: 1, falseRejections: 0 },
    ...{ truePositives: 3, falsePositives: 1, falseNegatives: 2, precision: 3 / 4, recall: 3 / 5, f1: 2 / 3 },
    usage: { calls: 6, inputTokens: 60, outputTokens: 12, costUsd: 3 },
    judgeUsage: { ...NO_USAGE, calls: 1, costUsd: null },
  });
});

test("medians are of complete reviews, and one unknown price leaves the cost unknown", () => {
  const costing = (inputTokens, costUsd, complete = true) => ({
    ...score("", 0, "", "approve", complete),
    usage: { ...NO_USAGE, inputTokens, costUsd },
  });
  const results = [costing(100, 4), costing(9, 1), costing(0, 0, false)];
  expect(totalsOf(results)).toMatchObject({ medianTokens: 54.5, medianCostUsd: 2.5 });
  expect(totalsOf([...results, costing(20, null)])).toMatchObject({ medianTokens: 20, medianCostUsd: null });
  expect(totalsOf([])).toMatchObject({ medianTokens: null, medianCostUsd: null });
});

test.each([
  ["inside a label", { line: 11 }, [1, 0, 1]],
  ["two lines above", { line: 8 }, [1, 0, 1]],
  ["three lines above", { line: 7 }, [0, 1, 2]],
  ["three lines below", { line: 18 }, [0, 1, 2]],
  ["a range that reaches it", { line: 2, anchor: { endLine: 10 } }, [1, 0, 1]],
  ["near two labels", { line: 13 }, [1, 0, 1]],
  ["in another file", { path: "b.ts" }, [0, 1, 2]],
  ["a nit", { severity: "nit" }, [0, 0, 2]],
  ["a rule's advice", { severity: "minor", source: "rule:missing-tests" }, [0, 0, 2]],
  ["a rule's blocker", { severity: "blocker", source: "rule:secret" }, [1, 0, 1]],
])("a finding by its place: %s", (_name, facts, counts) => {
  const labels = [
    { path: "a.ts", first: 10, last: 12, note: "" },
    { path: "a.ts", first: 15, last: 15, note: "" },
  ];
  expect(countsOf(scoreByPlace({ ...verdict(), findings: [aFinding(facts)] }, labels))).toEqual(counts);
});

test.each([
  ["strict", [true, false, false, true]],
  ["core", [true, true, false, true]],
  ["all", [true, true, true, true]],
])("the %s profile", (profile, counted) => {
  const comments = ["Bug", "perf", "style", undefined].map((category) => ({ comment: "a", category }));
  expect(expectedIn({ comments }, profile).map(({ counts }) => counts)).toEqual(counted);
});
