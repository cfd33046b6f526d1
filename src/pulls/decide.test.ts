import fc from "fast-check";
import { expect, test } from "vitest";
import {
  aCheck,
  aComment,
  account,
  aFinding,
  aModelReview,
  anEvidence,
  aPull,
  aReview,
  aSnapshot,
  REEVE,
} from "../../test/support/pulls.ts";
import { marker } from "../domain/own.ts";
import { modelSettingsHash } from "../engine/backoff.ts";
import { Policy } from "../policy/schema.ts";
import { NO_ACCESS } from "./commands/command.ts";
import { decide } from "./decide.ts";
import { EMPTY_RECORD, subjectOf } from "./record.ts";
import { termsOf } from "./reviews.ts";

/** The facts about an admitted newcomer's small, approved, green pull request, under the default limits. */
function healthy() {
  const pull = aPull();
  const subject = subjectOf(pull);
  const setup = { policy: Policy.parse({ mode: "autonomous" }), reviewId: "r", inspectionId: "i" };
  const measures = { lines: 10, files: 1, realLines: 10, sensitivePaths: [], owned: [] };
  const ids = { patch: "p", code: "c", category: "bugfix" };
  const inspection = {
    ...ids,
    subject,
    setupId: "i",
    baseCommit: pull.baseCommit,
    labels: [],
    findings: [],
    measures,
  };
  const reviews = [
    {
      ...ids,
      terms: termsOf(inspection, setup),
      at: "2026-03-01T12:00:00Z",
      attempts: 1,
      review: aModelReview(),
    },
  ];
  return {
    pull,
    snapshot: aSnapshot({ pull }),
    record: { ...structuredClone(EMPTY_RECORD), seen: subject, inspection, reviews },
    setup,
    identity: REEVE,
    authorPermission: "write",
    trust: { score: 50, tier: "neutral" },
    commands: [],
    sameHead: [],
    writers: new Set([account("maintainer").id]),
    signedOff: new Set(),
    otherMergesToday: 0,
    evidence: anEvidence(),
    pushStartsCi: true,
    model: "test/model",
    now: new Date("2026-03-01T12:00:10Z"),
  };
}

const command = (facts, name) => ({
  id: name,
  name,
  argument: "",
  findings: [],
  by: "maintainer",
  accountId: "other",
  at: "2026-03-01T11:00:00Z",
  subject: subjectOf(facts.pull),
  refusal: null,
});
const reviewed = (opinion, overrides) => (facts) =>
  Object.assign(facts.record.reviews[0], { review: aModelReview(opinion, overrides) });
const seen = (fields) => (facts) => Object.assign(facts.snapshot, fields);
const pulled = (fields) => (facts) => Object.assign(facts.pull, fields);
const measured = (fields) => (facts) => Object.assign(facts.record.inspection.measures, fields);
const known = (fields) => (facts) => Object.assign(facts, fields);

const SCHEDULED = { workflow: { event: "schedule" } };

/** Reeve's own objections and limits, which `/reeve approve` lifts. */
const LIFTABLE = {
  "rule blocker": (facts) => facts.record.inspection.findings.push(aFinding({ source: "rule:secret" })),
  "policy edit": (facts) => facts.record.inspection.findings.push(aFinding({ needsPerson: true })),
  "major finding": reviewed({ findings: [aFinding()] }),
  "tests missing": reviewed({ tests: "missing" }),
  malicious: reviewed({ malicious: true }),
  "unread file": reviewed({}, { unread: [{ path: "a", reason: "" }] }),
  "failed call": reviewed({}, { failure: { kind: "timeout", message: "", transient: true } }),
  "review of another patch": (facts) => Object.assign(facts.record.reviews[0], { patch: "q", code: "d" }),
  "review under another policy": (facts) => Object.assign(facts.setup, { reviewId: "s" }),
  "not admitted": known({ authorPermission: "read" }),
  "low tier": known({ trust: { tier: "probation" } }),
  blocked: known({ trust: { tier: "veteran", mark: "blocked" } }),
  unreadable: known({ unreadable: "gone" }),
  "too large": measured({ lines: 5_000 }),
  sensitive: measured({ sensitivePaths: ["release.sh"] }),
  "red target": (facts) =>
    Object.assign(facts.evidence ?? {}, {
      target: [[aCheck({ name: "nightly", state: "failed", job: SCHEDULED })]],
    }),
  "spent target": (facts) =>
    Object.assign(facts.evidence ?? {}, { targetsOwnPull: { number: 6, state: "merged" } }),
  "own fix": known({ isFix: true }),
  owned: measured({ owned: [{ owners: ["lead"], paths: ["a"] }] }),
};

const UNLIFTABLE = {
  pushed: pulled({ head: "c".repeat(40) }),
  retargeted: pulled({ base: "next" }),
  edited: pulled({ body: "Other." }),
  draft: pulled({ draft: true }),
  closed: pulled({ state: "closed" }),
  "branch not allowed": (facts) => Object.assign(facts.setup.policy.merge, { branches: ["release"] }),
  "failed check": seen({ checks: [aCheck(), aCheck({ name: "e2e", state: "failed" })] }),
  "pending check": seen({ checks: [aCheck({ state: "pending" })] }),
  "no checks": seen({ checks: [] }),
  "unread checks": seen({ checks: undefined }),
  "absent required check": seen({ requiredChecks: [{ name: "absent" }] }),
  "unread protection": seen({ requiredChecks: undefined }),
  conflict: seen({ conflicts: "some" }),
  "unknown conflicts": seen({ conflicts: "unknown" }),
  protected: seen({ protection: "blocked" }),
  behind: seen({ protection: "behind" }),
  "not up to date": (facts) => Object.assign(facts.evidence ?? {}, { isBehind: true }),
  "target not looked at": known({ evidence: undefined }),
  "target unreadable": known({ evidence: { fault: "No." } }),
  "lost store": known({ isStoreLost: true }),
  "unknown protection": seen({ protection: "unknown" }),
  stacked: seen({ stacked: true }),
  "on another's branch": known({ below: 6 }),
  "changes requested": seen({ reviews: [aReview("changes-requested")] }),
  objection: seen({ comments: [aComment("Do not merge.")] }),
  thread: seen({
    threads: [
      { id: "t", path: "a", line: 1, resolved: false, outdated: false, comments: [aComment("Why?")] },
    ],
  }),
  held: (facts) => facts.record.commands.push(command(facts, "hold")),
  capped: known({ otherMergesToday: 50 }),
  "unapproved with the same head": (facts) =>
    facts.sameHead.push({ ...healthy(), pull: aPull({ number: 8 }), record: EMPTY_RECORD }),
  "broken policy": (facts) => Object.assign(facts.setup, { fault: new Error("broken") }),
};

/** Applies the notes, as the loop would, and says whether a merge is then planned. */
function merges(facts) {
  for (let round = 0; round < 5; round++) {
    for (const effect of decide(facts).effects)
      if (effect.kind.startsWith("note")) Object.assign(facts.record, effect.fields);
  }
  return decide(facts).effects.some(({ kind }) => kind === "merge");
}

const some = (faults) => fc.subarray(Object.keys(faults), { maxLength: 2 });

test("it merges exactly when no condition is false or unknown", () => {
  const outcomes = new Set();
  fc.assert(
    fc.property(some(LIFTABLE), some(UNLIFTABLE), fc.boolean(), (liftable, unliftable, isApproved) => {
      const facts = healthy();
      if (isApproved) facts.record.commands.push(command(facts, "approve"));
      for (const name of liftable) LIFTABLE[name](facts);
      for (const name of unliftable) UNLIFTABLE[name](facts);
      const expected = unliftable.length === 0 && (isApproved || liftable.length === 0);
      outcomes.add(expected);
      return merges(facts) === expected;
    }),
    { seed: 20_260_301, numRuns: 1_000 },
  );
  expect(outcomes.size).toBe(2);
});

test.each([
  [["not admitted"], "admit"],
  [["too large"], "decide"],
  [["owned"], "decide"],
  [["own fix"], "decide"],
  [["policy edit"], "decide"],
  [["protected"], "decide"],
  [["branch not allowed"], "merge"],
  [["broken policy"], "fault"],
  [["unreadable"], "fault"],
  [["malicious"], undefined],
  [["major finding"], undefined],
  [["failed call"], undefined],
  [["capped"], undefined],
  [["too large", "failed check"], undefined],
  [["too large", "held"], undefined],
  [["not admitted", "draft"], undefined],
])("with %j, what the overview asks of a maintainer is %s", (faults, kind) => {
  const facts = healthy();
  for (const name of faults) ({ ...LIFTABLE, ...UNLIFTABLE })[name](facts);
  merges(facts);
  expect(facts.record.overview.need?.kind).toBe(kind);
  expect(decide(facts).effects.filter(({ fields }) => fields?.overview)).toEqual([]);
});

function planned(facts, kind) {
  merges(facts);
  return decide(facts).effects.filter((effect) => effect.kind === kind);
}

const refusedApproval = (refusal) => (facts) =>
  facts.record.commands.push({ ...command(facts, "approve"), refusal });

test.each([
  ["a verdict to close closes it", () => {}, 1],
  ["not before a moved target has been read", pulled({ baseCommit: "e".repeat(40) }), 0],
  [
    "nor after a maintainer's approval that could not be taken",
    refusedApproval("the target branch moved"),
    0,
  ],
  ["but a stranger's does not keep it open", refusedApproval(NO_ACCESS), 1],
])("%s", (_name, change, closes) => {
  const facts = healthy();
  LIFTABLE.malicious(facts);
  change(facts);
  expect(planned(facts, "close")).toHaveLength(closes);
});

test("of two approving reviews, the older is dismissed", () => {
  const facts = healthy();
  facts.setup.policy.abilities.approve = true;
  const [{ body }] = planned(facts, "approve");
  facts.snapshot.reviews = ["1", "2"].map((id) => ({ ...aReview("approved", "reeve-bot", body), id }));
  expect([planned(facts, "dismiss"), planned(facts, "approve")]).toMatchObject([[{ id: "1" }], []]);
});

test.each([
  ["open", "review"],
  ["merged", "review"],
  ["closed", "answer 5"],
])("on one that is %s, a second comment on the topic %s is removed", (state, topic) => {
  const facts = healthy();
  facts.pull.state = state;
  facts.snapshot.comments = ["1", "2"].map((id) => aComment(marker(topic), "reeve-bot", { id }));
  expect(planned(facts, "remove-comment")).toMatchObject([{ id: "2" }]);
});

test("a reopening takes it out of the trust ledger once, even if the record knows of no entry", () => {
  const facts = healthy();
  facts.snapshot.reopenedBy = [facts.pull.author];
  expect(planned(facts, "outcome")).toMatchObject([{ outcome: undefined }]);
  facts.record.reopenings = 1;
  expect(planned(facts, "outcome")).toEqual([]);
});

test("a review that failed under another description does not keep the model from being asked", () => {
  const facts = healthy();
  const failure = { kind: "malformed", message: "", transient: false };
  reviewed({ findings: [aFinding()] }, { failure, stillOpen: [aFinding().id] })(facts);
  facts.record.reviews[0].terms = "other";
  expect(planned(facts, "review")).toHaveLength(1);
});

test("a review that called for a person before it failed asks for one, and offers no retry", () => {
  const facts = healthy();
  const failure = { kind: "malformed", message: "", transient: false };
  reviewed({ findings: [aFinding({ needsPerson: true })] }, { failure, hasObjected: true })(facts);
  expect(planned(facts, "check")).toMatchObject([{ reason: "Waiting for a maintainer's decision." }]);
  expect(planned(facts, "comment")[0].body).not.toContain("/reeve review");
  expect(facts.record.overview.need.kind).toBe("decide");
});

test("on a draft, a thread that repeats another is settled, and the first is left", () => {
  const facts = healthy();
  facts.pull.draft = true;
  const comments = [aComment(marker("finding 0123abcd"), "reeve-bot")];
  facts.snapshot.threads = ["1", "2"].map((id) => ({ id, path: "a", line: 1, resolved: false, comments }));
  expect(planned(facts, "settle")).toMatchObject([{ id: "2" }]);
});

test("findings that a failed review has only handed on are shown with the failure, and the way to retry", () => {
  const facts = healthy();
  const failure = { kind: "budget", message: "The cap is too low.", transient: false };
  reviewed({ findings: [aFinding()] }, { failure, stillOpen: [aFinding().id] })(facts);
  facts.record.reviews[0].means = modelSettingsHash(facts.model, facts.setup.policy);
  expect(planned(facts, "comment")[0].body).toMatch(/The cap is too low\..*`\/reeve review` to try again/);
});
