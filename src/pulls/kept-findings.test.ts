import { expect, test } from "vitest";
import { command, healthy, merges } from "../../test/support/pull-facts.ts";
import { aFinding, aModelReview } from "../../test/support/pulls.ts";
import { keptReview, keptRuleFindings } from "./kept-findings.ts";

const many = (length, make) => Array.from({ length }, (_, index) => make(`${index}`.padStart(8, "0")));
const findings = (length, severity) => many(length, (id) => aFinding({ id, severity }));
const files = (length) => many(length, (path) => ({ path, patch: path, reason: "" }));

const BY_SOURCE = {
  rules: (facts, found) => Object.assign(facts.record.inspection, { findings: keptRuleFindings(found) }),
  model: (facts, found) =>
    Object.assign(facts.record.reviews[0], { review: keptReview(aModelReview({ findings: found })) }),
};

test.each(Object.keys(BY_SOURCE))("blockers of the %s that do not fit hold until an approval", (source) => {
  const dismissingAll = (length) => {
    const [facts, found] = [healthy(), findings(length, "major")];
    BY_SOURCE[source](facts, found);
    facts.record.commands.push({ ...command(facts, "dismiss"), argument: found.map(({ id }) => id).join() });
    return facts;
  };
  expect(merges(dismissingAll(500))).toBe(true);
  const facts = dismissingAll(501);
  expect(merges(facts)).toBe(false);
  expect(facts.record.decided.findings).toMatchObject([{ message: expect.stringContaining("keeps 500") }]);
  facts.record.commands.push(command(facts, "approve"));
  expect(merges(facts)).toBe(true);
});

test("advice makes way for a blocker, and holds nothing when it does not fit", () => {
  const blocker = aFinding({ severity: "blocker" });
  const kept = keptRuleFindings([...findings(600, "minor"), blocker]);
  expect(kept).toEqual([...findings(499, "minor"), blocker]);
});

test("a later review cannot call fixed what was never kept", () => {
  const first = keptReview(aModelReview({ findings: findings(501, "major") }));
  const second = keptReview(aModelReview({ findings: [] }, { fixed: first.opinion.findings }), first);
  expect(second.opinion.findings).toMatchObject([{ needsPerson: true }]);
  expect(second.fixed).toEqual(findings(500, "major"));
});

test("a review's other lists are bounded, and files that were read and do not fit need a person", () => {
  const dropped = findings(501, "nit").map((finding) => ({ finding, reason: "" }));
  const [read, unread, leftOut] = Array(3).fill(files(3_001));
  const review = keptReview(aModelReview({}, { read, unread, leftOut, dropped }));
  const lengths = ["read", "unread", "leftOut", "dropped"].map((list) => review[list].length);
  expect(lengths).toEqual([3_000, 3_000, 3_000, 500]);
  expect(review.opinion.findings).toMatchObject([{ needsPerson: true }]);
});
