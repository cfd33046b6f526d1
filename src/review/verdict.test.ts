import { expect, test } from "vitest";
import { aFinding, aModelReview } from "../../test/support/pulls.ts";
import { verdictOf } from "./verdict.ts";

const unread = { unread: [{ path: "big.ts", reason: "too large" }] };
const failed = { failure: { kind: "timeout", message: "No answer", transient: true } };
const secret = aFinding({ severity: "blocker", source: "rule:secret" });
const policyEdit = aFinding({ source: "rule:steward-files", needsPerson: true });

test.each([
  ["a complete, clean review approves", {}, "approve"],
  [
    "needing deep review can still be approved",
    { review: aModelReview({ scope: "needs-deep-review" }) },
    "approve",
  ],
  [
    "a minor finding holds nothing",
    { review: aModelReview({ findings: [aFinding({ severity: "minor" })] }) },
    "approve",
  ],
  [
    "a major finding requests changes",
    { review: aModelReview({ findings: [aFinding()] }) },
    "request-changes",
  ],
  ["a rule's blocker outranks a clean review", { ruleFindings: [secret] }, "request-changes"],
  ["a rule's blocker needs no model", { ruleFindings: [secret], review: null }, "request-changes"],
  ["rules alone never approve", { review: null }, "needs-human"],
  ["a policy edit needs a person", { ruleFindings: [policyEdit] }, "needs-human"],
  ["a fix needs tests", { review: aModelReview({ tests: "missing" }) }, "request-changes"],
  [
    "a feature needs tests",
    { category: "feature", review: aModelReview({ tests: "missing" }) },
    "request-changes",
  ],
  ["docs need no tests", { category: "docs", review: aModelReview({ tests: "missing" }) }, "approve"],
  ["out of scope closes", { review: aModelReview({ scope: "out-of-scope" }) }, "close"],
  ["malice closes", { review: aModelReview({ malicious: true }) }, "close"],
  ["an unread file approves nothing", { review: aModelReview({}, unread) }, "needs-human"],
  ["a failed call approves nothing", { review: aModelReview({}, failed) }, "needs-human"],
  [
    "an incomplete review closes nothing",
    { review: aModelReview({ malicious: true }, unread) },
    "request-changes",
  ],
  ["a review made under other terms approves nothing", { carriedOver: true }, "needs-human"],
  [
    "nor does it close",
    { carriedOver: true, review: aModelReview({ scope: "out-of-scope" }) },
    "request-changes",
  ],
])("%s", (_name, change, decision) => {
  expect(
    verdictOf({ category: "bugfix", ruleFindings: [], review: aModelReview(), ...change }).decision,
  ).toBe(decision);
});

test("files left out by policy keep a review complete", () => {
  const review = aModelReview({}, { leftOut: [{ path: "logo.png", reason: "an image" }] });
  expect(verdictOf({ category: "other", ruleFindings: [], review }).complete).toBe(true);
});

test("a dismissal of missing tests lasts only as long as the code", () => {
  const verdictOn = (patch, isDismissed) => {
    const review = aModelReview({ tests: "missing" }, { read: [{ path: "a.ts", patch }] });
    return verdictOf({ category: "bugfix", ruleFindings: [], review, isDismissed });
  };
  const [dismissed] = verdictOn("one").findings;
  const decisions = ["one", "two"].map((patch) => verdictOn(patch, ({ id }) => id === dismissed.id).decision);
  expect(decisions).toEqual(["approve", "request-changes"]);
});

test("a dismissal of missing tests that 0.1.0 stored still holds", () => {
  const review = { ...aModelReview({ tests: "missing" }), read: [{ path: "src/a.ts", patch: "p" }] };
  const isDismissed = ({ id }) => id === "9ebe1a6b";
  expect(verdictOf({ category: "bugfix", ruleFindings: [], review, isDismissed }).findings).toEqual([]);
});

test.each([
  ["the line that it is about", { line: 4 }, ["model:tests"]],
  ["another line", { line: 9 }, ["model:tests", "rule:weakened-tests"]],
])("the model objects to a weakened test, and the rule advises on %s", (_name, place, sources) => {
  const review = aModelReview({ findings: [aFinding({ source: "model:tests", line: 3, quote: "a\nb" })] });
  const ruleFindings = [aFinding({ source: "rule:weakened-tests", severity: "minor", ...place })];
  const { findings } = verdictOf({ category: "bugfix", ruleFindings, review });
  expect(findings.map(({ source }) => source)).toEqual(sources);
});
