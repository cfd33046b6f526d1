import { expect, test } from "vitest";
import { aCheck, anEvidence, aSnapshot, REEVE } from "../../../test/support/pulls.ts";
import { unmet } from "../../domain/condition.ts";
import { VERDICT_CHECK } from "../../domain/own.ts";
import { Policy } from "../../policy/schema.ts";
import { checksPassed } from "./checks.ts";
import { tested } from "./tested.ts";

const minute = (n) => new Date(Date.UTC(2026, 2, 1, 12, n)).toISOString();
const ran = (name, more = {}) => aCheck({ name, updatedAt: minute(0), ...more });
const failed = (name, more = {}) => ran(name, { state: "failed", detail: "failure", ...more });
const skipped = (name) => ran(name, { detail: "skipped" });
const on = (event) => ({ job: { workflow: { event, path: "other.yml" } } });
const inWorkflow = (path, event = "pull_request") => ({ job: { workflow: { event, path } } });
const times = (count, checks) => Array.from({ length: count }, () => checks);

function holds({
  checks = [ran("lint")],
  merge = {},
  at = 1,
  approvedAt = undefined,
  isApprovalCarried = false,
  ...evidence
}) {
  const facts = {
    snapshot: aSnapshot({ checks }),
    evidence: anEvidence(evidence),
    policy: Policy.parse({ merge }),
    identity: REEVE,
    approvedAt: approvedAt === undefined ? undefined : minute(approvedAt),
    isApprovalCarried,
    updating: { move: "author" },
    seenSince: new Date(minute(-5)),
    now: new Date(minute(at)),
  };
  return [checksPassed(facts), tested(facts)].flatMap(unmet).map(({ state, rule }) => `${state} ${rule}`);
}

const BOTH = [ran("lint"), ran("test")];
/** The tests come from another service than the lint. */
const APART = [ran("lint"), ran("test", { appId: "7" })];

test.each([
  ["one that ran on an earlier head is waited for", { earlierHeads: [BOTH], at: 29 }, ["wait test"]],
  ["for half an hour of silence", { earlierHeads: [BOTH], at: 30 }, []],
  ["an approval does not cut that short", { earlierHeads: [BOTH], approvedAt: 1 }, ["wait test"]],
  [
    "one that merged ones went without gets ten minutes",
    { merged: [BOTH, [ran("lint")]], at: 9 },
    ["wait test"],
  ],
  ["and no more", { merged: [BOTH, [ran("lint")]], at: 10 }, []],
  ["one that every merged one had is owed", { merged: times(5, APART), at: 999 }, ["block test"]],
  [
    "also if it was skipped",
    { merged: times(5, APART), checks: [ran("lint"), skipped("test")] },
    ["block test"],
  ],
  ["but not by prose", { merged: times(5, APART), isOnlyProse: true, at: 30 }, []],
  ["a skipped one is otherwise an answer", { merged: [BOTH], checks: [ran("lint"), skipped("test")] }, []],
  ["one that last failed here is owed", { earlierHeads: [[failed("test")]], at: 999 }, ["block test"]],
  [
    "a later pass settles that",
    { earlierHeads: [[ran("test", { updatedAt: minute(1) })], [failed("test")]], at: 30 },
    [],
  ],
  ["so does a maintainer who sees it missing", { earlierHeads: [[failed("test")]], approvedAt: 1 }, []],
  [
    "one who approved before CI reported did not",
    { earlierHeads: [[failed("test")]], approvedAt: -1 },
    ["wait test"],
  ],
  ["a cancelled one did not fail", { earlierHeads: [[failed("test", { detail: "cancelled" })]], at: 30 }, []],
  [
    "the target's are expected only with no history",
    { target: [[ran("deploy")]], merged: [[ran("lint")]] },
    [],
  ],
  ["also from before its tip", { target: [[], BOTH] }, ["wait test"]],
  [
    "under their names for a pull request",
    { target: [[ran("ci/drone/push")]], checks: [ran("ci/drone/pr")] },
    [],
  ],
  ["a labeller is not expected", { merged: [[ran("lint"), ran("label", on("pull_request_target"))]] }, []],
  ["nor a verdict", { merged: [[ran("lint"), ran(VERDICT_CHECK)]] }, []],
  ["nor an ignored one", { earlierHeads: [[failed("test")]], merge: { ignoreChecks: ["TEST"] } }, []],
])("a missing check: %s", (_name, given, expected) => {
  expect(holds(given)).toEqual(expected);
});

const RED = { target: [[failed("lint")]], merged: [[ran("lint")]] };
const redBy = (check) => ({ ...RED, target: [[check]] });

test.each([
  ["holds nothing that is up to date and passes the check", RED, []],
  [
    "holds what passed it on an older target",
    { ...RED, isBehind: true, holdsTip: false, isOnlyProse: true },
    ["wait lint"],
  ],
  ["holds what skipped it", { ...RED, checks: [skipped("lint"), ran("docs")] }, ["block lint"]],
  ["holds what does not run it", redBy(failed("deploy")), ["block deploy"]],
  ["is green again once it passes", { ...RED, target: [[ran("deploy")], [failed("deploy")]] }, []],
  [
    "but not once it is skipped",
    { ...RED, target: [[skipped("deploy")], [failed("deploy")]] },
    ["block deploy"],
  ],
  [
    "is made by a run on its tip that was cancelled",
    redBy(failed("deploy", { detail: "cancelled" })),
    ["block deploy"],
  ],
  [
    "but not by one that a newer commit replaced",
    { ...RED, target: [[], [failed("deploy", { detail: "cancelled" })]] },
    [],
  ],
  ["nor by one that is under way", redBy(ran("deploy", { state: "pending" })), []],
  ["nor by a workflow that answers comments", redBy(failed("reply", on("issue_comment"))), []],
])("a red target %s", (_name, given, expected) => {
  expect(holds(given)).toEqual(expected);
});

const ignoring = (ignoreChecks, more = {}) => ({
  checks: [ran("lint"), failed("e2e (slow)")],
  merge: { ignoreChecks, ...more },
});

test.each([
  ["an ignored check holds nothing", ignoring(["e2e (slow)"]), []],
  ["`!` makes an exception", ignoring(["!e2e*", "e*"]), ["block e2e (slow)"]],
  ["a lone exception ignores nothing", ignoring(["!lint"]), ["block e2e (slow)"]],
  [
    "a required check is never ignored",
    ignoring(["e2e*"], { requiredChecks: ["e2e (slow)"] }),
    ["block e2e (slow)"],
  ],
  ["an ignored check is no CI", ignoring(["*"]), ["wait ci"]],
  ["nor is a neutral one", { checks: [ran("lint", { detail: "neutral" })] }, ["wait ci"]],
  ["a maintainer can do without skipped ones", { checks: [skipped("lint")], approvedAt: 1 }, []],
  ["but not without being up to date", { isBehind: true, approvedAt: 1 }, ["wait up-to-date"]],
  [
    "`noCi` spares no update where checks do run",
    { isBehind: true, merge: { noCi: true } },
    ["wait up-to-date"],
  ],
  [
    "a check that began before a retarget is stale",
    { retargetedAt: minute(-1), checks: [ran("lint", { startedAt: minute(-2) })] },
    ["wait lint"],
  ],
  [
    "one that began with it is not",
    { retargetedAt: minute(-1), checks: [ran("lint", { startedAt: minute(-1) })] },
    [],
  ],
])("%s", (_name, given, expected) => {
  expect(holds(given)).toEqual(expected);
});

const earlier = (name, more = {}) => ran(name, { startedAt: minute(-1), ...more });

test.each([
  ["for a pull request ran for another", { checks: [earlier("test", on("pull_request"))] }, ["wait test"]],
  ["says so in its name on Gitea", { checks: [earlier("t (pull_request)")] }, ["wait t (pull_request)"]],
  ["and on Drone", { checks: [earlier("ci/drone/pr")] }, ["wait ci/drone/pr"]],
  ["can be waived", { checks: [earlier("test", on("pull_request"))], approvedAt: 1 }, []],
  ["for a push tested this head", { checks: [earlier("test", on("push")), earlier("ci/drone/push")] }, []],
  ["is taken for a push's if it does not say", { checks: [earlier("test")] }, []],
  ["is none that began in the same second", { checks: [ran("test", on("pull_request"))] }, []],
])("a check from before the pull request was opened, %s", (_name, given, expected) => {
  expect(holds(given)).toEqual(expected);
});

const UPDATED = { passedBeforeUpdate: BOTH, earlierHeads: [BOTH] };
const SCANNED = [ran("scan", { appId: "9" }), ran("test")];

test.each([
  ["a test that passed before an update is owed after it", { ...UPDATED, at: 999 }, ["block test"]],
  ["though it may take a while to start", UPDATED, ["wait test"]],
  [
    "also one that is filtered by path",
    { ...UPDATED, merged: [[ran("lint")]], target: [BOTH], at: 999 },
    ["block test"],
  ],
  [
    "an approval that carried over does not waive it",
    { ...UPDATED, approvedAt: -9, isApprovalCarried: true, at: 999 },
    ["block test"],
  ],
  [
    "nor checks that were all skipped",
    { ...UPDATED, checks: [skipped("lint"), skipped("test")], approvedAt: -9, isApprovalCarried: true },
    ["block lint", "block test"],
  ],
  [
    "also one that runs only on pull requests",
    { ...UPDATED, target: [[ran("lint")]], at: 30 },
    ["block test"],
  ],
  [
    "an approval of checks that were all skipped carries over",
    { checks: [skipped("lint")], approvedAt: -9, isApprovalCarried: true },
    [],
  ],
  [
    "paperwork is not done again",
    {
      passedBeforeUpdate: [ran("auto-assign")],
      earlierHeads: [[ran("auto-assign")]],
      merged: [[ran("auto-assign")]],
    },
    [],
  ],
  [
    "a job that the target renamed is not owed",
    { ...UPDATED, checks: [ran("lint"), ran("test (22)")], target: [[ran("test (22)")]], at: 30 },
    [],
  ],
  [
    "a run for the pull request stands for one for the push",
    {
      passedBeforeUpdate: [ran("web (push)")],
      earlierHeads: [[ran("web (push)")]],
      checks: [ran("web (pull_request)")],
    },
    [],
  ],
  [
    "a filtered check is not waited for a second time",
    {
      merged: [BOTH, [ran("lint")]],
      isOwnUpdate: true,
      earlierHeads: [[ran("lint", { updatedAt: minute(-20) })]],
    },
    [],
  ],
  [
    "a failure outlasts a second attempt that never ended",
    { earlierHeads: [[ran("test", { state: "pending", lastFailedAt: minute(-9) })]], at: 30 },
    ["block test"],
  ],
  [
    "also on the target",
    { merged: [[ran("lint")]], target: [[ran("e2e", { state: "pending", lastFailedAt: minute(-9) })]] },
    ["block e2e"],
  ],
  ["a target that failed on prose needs an update too", { ...RED, holdsTip: false }, ["wait lint"]],
  [
    "tests are no paperwork, whatever else their workflow does",
    { checks: [ran("Test and semantic release / node")] },
    [],
  ],
  [
    "another part's tests stand in for routine ones",
    { merged: times(5, BOTH), checks: [ran("lint"), ran("frontend")], at: 30 },
    [],
  ],
  ["so do those of the target", { merged: times(5, BOTH), target: [BOTH], at: 30 }, []],
  [
    "a scanner that always reports does not",
    { merged: times(5, SCANNED), target: [SCANNED], checks: [SCANNED[0]], at: 30 },
    ["block test"],
  ],
  ["a signature is no test", { checks: [ran("license/cla"), skipped("test")], at: 999 }, ["wait ci"]],
  ["prose needs none", { checks: [ran("DCO")], isOnlyProse: true }, []],
  [
    "a namesake in another workflow does not pass for a job that failed",
    {
      earlierHeads: [[failed("build", inWorkflow("api.yml"))]],
      checks: [ran("build", inWorkflow("docs.yml"))],
      at: 30,
    },
    ["block build"],
  ],
  [
    "nor does its run for another event",
    {
      earlierHeads: [[failed("build", inWorkflow("api.yml"))]],
      checks: [ran("build", inWorkflow("api.yml", "push"))],
      at: 30,
    },
    ["block build"],
  ],
  [
    "nor does a namesake mend the target",
    {
      target: [[failed("build", inWorkflow("api.yml", "push"))]],
      checks: [ran("build", inWorkflow("docs.yml"))],
      at: 30,
    },
    ["block build"],
  ],
  [
    "a failure that a later run skipped holds",
    { checks: [ran("lint"), failed("notes", { wasSkippedSince: true })] },
    ["block notes"],
  ],
  [
    "until a maintainer approves",
    { checks: [ran("lint"), failed("notes", { wasSkippedSince: true })], approvedAt: 1 },
    [],
  ],
  [
    "an approval from before the target was spent lifts nothing",
    { targetsOwnPull: { state: "merged", updatedAt: minute(1) }, approvedAt: 0 },
    ["block live-target"],
  ],
  ["a later one does", { targetsOwnPull: { state: "merged", updatedAt: minute(0) }, approvedAt: 1 }, []],
])("%s", (_name, given, expected) => {
  expect(holds(given)).toEqual(expected);
});
