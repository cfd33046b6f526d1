import { Policy } from "../../src/policy/schema.ts";
import { decide } from "../../src/pulls/decide.ts";
import { EMPTY_RECORD, subjectOf } from "../../src/pulls/record.ts";
import { reviewSettingsHash } from "../../src/pulls/reviews.ts";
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
} from "./pulls.ts";

/** The facts about an admitted newcomer's small, approved, green pull request, under the default limits. */
export function healthy() {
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
      terms: reviewSettingsHash(inspection, setup),
      at: "2026-03-01T12:00:00Z",
      attempts: 1,
      review: aModelReview(),
    },
  ];
  return {
    pull,
    snapshot: aSnapshot({ pull }),
    record: {
      ...structuredClone(EMPTY_RECORD),
      seen: subject,
      listensSince: "2026-02-28T12:00:00Z",
      inspection,
      reviews,
    },
    setup,
    identity: REEVE,
    authorPermission: "write",
    trust: { score: 50, tier: "neutral" },
    commands: [],
    sameHead: [],
    writers: new Set([account("maintainer").id]),
    signedOff: new Map(),
    otherMergesToday: 0,
    evidence: anEvidence(),
    pushStartsCi: true,
    model: "test/model",
    now: new Date("2026-03-01T12:00:10Z"),
  };
}

export const command = (facts, name) => ({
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
export const reviewed =
  (opinion, overrides = {}) =>
  (facts) =>
    Object.assign(facts.record.reviews[0], { review: aModelReview(opinion, overrides) });
export const seen = (fields) => (facts) => Object.assign(facts.snapshot, fields);
export const pulled = (fields) => (facts) => Object.assign(facts.pull, fields);
const measured = (fields) => (facts) => Object.assign(facts.record.inspection.measures, fields);
export const known = (fields) => (facts) => Object.assign(facts, fields);

const SCHEDULED = { workflow: { event: "schedule" } };

/** Reeve's own objections and limits, which `/reeve approve` lifts. */
export const LIFTABLE = {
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

export const UNLIFTABLE = {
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
export function merges(facts) {
  for (let round = 0; round < 5; round++) {
    for (const effect of decide(facts).effects)
      if ("fields" in effect) Object.assign(facts.record, effect.fields);
  }
  return decide(facts).effects.some(({ kind }) => kind === "merge");
}
