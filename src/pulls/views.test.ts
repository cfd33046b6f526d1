import fc from "fast-check";
import { expect, test } from "vitest";
import {
  command,
  healthy,
  known,
  LIFTABLE,
  merges,
  pulled,
  seen,
  UNLIFTABLE,
} from "../../test/support/pull-facts.ts";
import { aCheck, aComment, account, aPull, aReview, REEVE } from "../../test/support/pulls.ts";
import { explanationJson } from "../app/views/explanation.ts";
import { statusJson } from "../app/views/status/json.ts";
import { cureOf, unmet } from "../domain/condition.ts";
import { VERDICT_CHECK } from "../domain/own.ts";
import { checkEffects } from "./check.ts";
import { renderComment } from "./comment.ts";
import { judge } from "./judgement.ts";
import { subjectOf } from "./record.ts";
import { assessByWording } from "./status/assess.ts";

/** Reeve writes no comment in these states. */
const PASSING = ["pushed", "retargeted", "edited", "closed", "target not looked at"];
const STEADY = Object.fromEntries(Object.entries(UNLIFTABLE).filter(([name]) => !PASSING.includes(name)));
const FAULTS = {
  ...LIFTABLE,
  ...STEADY,
  "second review": seen({ reviews: [{ ...aReview("changes-requested"), commit: "c".repeat(40) }] }),
  "approval required": seen({ reviewDecision: "required", protection: "blocked" }),
  label: pulled({ labels: ["do-not-merge"] }),
  assist: (facts) => Object.assign(facts.setup.policy, { mode: "assist" }),
  // Unlike the record, the forge shows the command as a comment.
  held: (facts) => {
    UNLIFTABLE.held(facts);
    facts.snapshot.comments.push(aComment("/reeve hold", "maintainer", { id: "hold" }));
  },
  objection: (facts) => facts.snapshot.comments.push(aComment("Do not merge.")),
};

const CHECK_STATES = {
  success: "passed",
  pending: "pending",
  failure: "failed",
  "action-required": "failed",
};

/** Reeve looks and writes its comment and its check. `status` then has only the forge to go by. */
function viewsOf(...changes) {
  const facts = healthy();
  for (const change of changes) change(facts);
  merges(facts);
  const judgement = judge(facts);
  const comment = renderComment(facts, judgement);
  const [check] = checkEffects(facts, judgement).flatMap((one) =>
    one.kind === "check" ? CHECK_STATES[one.report.state] : [],
  );
  const posted = check
    ? [aCheck({ name: VERDICT_CHECK, state: check, detail: "", creator: REEVE.self })]
    : [];
  const { snapshot, setup, writers, pull, record } = facts;
  const state = {
    ...snapshot,
    comments: [...snapshot.comments, aComment(comment, "reeve-bot", { id: "own" })],
    checks: snapshot.checks && [...snapshot.checks, ...posted],
  };
  const insiders = new Set([...writers, REEVE.self.id]);
  const statusOf = (change = {}, { bot = undefined, source = "forge" } = {}) =>
    statusJson(
      assessByWording(
        { state: { ...state, ...change }, source, viewer: undefined, insiders },
        { policy: setup.policy.readiness, merge: setup.policy.merge, bot },
      ),
    );
  const explain = explanationJson({ ...judgement, pull, log: [], usage: record.usage });
  return { judgement, check, comment, explain, dashboard: record.overview, status: statusOf(), statusOf };
}

const STALLS = [
  "failed call",
  "no checks",
  "absent required check",
  "unread checks",
  "unread protection",
  "target unreadable",
];

test("all views agree on whose move it is, and on whether it is ready", () => {
  const moves = new Set();
  fc.assert(
    fc.property(fc.subarray(Object.keys(FAULTS), { maxLength: 3 }), fc.boolean(), (names, isApproved) => {
      const approve = (facts) => isApproved && facts.record.commands.push(command(facts, "approve"));
      const { judgement, explain, dashboard, status } = viewsOf(
        approve,
        ...names.map((name) => FAULTS[name]),
      );
      const { move } = judgement.next;
      moves.add(move);
      expect([status, explain, dashboard]).toMatchObject([{ move }, { move }, { move }]);
      const isOnHold = names.includes("held") || names.includes("label");
      // It lists more than their moves: what has failed, or shows no sign of life.
      const mayStall = names.some((name) => STALLS.includes(name));
      const isTheirs = ["maintainer", "reviewers"].includes(move);
      if (isTheirs || isOnHold || !mayStall) expect(dashboard.need !== null).toBe(isTheirs && !isOnHold);
      // A broken policy fails Reeve's check, which the gate does not count.
      if (!names.includes("broken policy")) expect(status.ready).toBe(dashboard.readiness.priority === "P3");
    }),
    { seed: 20_260_302, numRuns: 300 },
  );
  expect(moves.size).toBe(7);
});

test("the check says what the gate's conditions on the verdict say", () => {
  const states = new Set();
  fc.assert(
    fc.property(fc.subarray(Object.keys(FAULTS), { maxLength: 3 }), fc.boolean(), (names, isApproved) => {
      const approve = (facts) => isApproved && facts.record.commands.push(command(facts, "approve"));
      const { judgement, check, status } = viewsOf(approve, ...names.map((name) => FAULTS[name]));
      const held = judgement.gate.parts
        .filter(({ rule }) => ["approved", "same-head"].includes(rule))
        .flatMap(unmet);
      states.add(check);
      // While a review is due, no check is posted yet.
      if (check === undefined) return void expect(judgement.reviewState.due).toBeDefined();
      expect(check === "passed").toBe(held.length === 0);
      if (!names.includes("broken policy"))
        expect(check === "failed").toBe(held.some(({ state }) => state === "block"));
      if (check !== "passed") expect(status.ready).toBe(false);
    }),
    { seed: 20_260_303, numRuns: 200 },
  );
  expect(states).toEqual(new Set(["passed", "pending", "failed", undefined]));
});

test.each(Object.keys(FAULTS))("no cure says twice what a maintainer can do: %s", (name) => {
  for (const hold of viewsOf(FAULTS[name]).judgement.holds)
    expect(cureOf(hold)).not.toMatch(/a maintainer can .*a maintainer can /i);
});

test.each(Object.keys(LIFTABLE))("what says that an approval lifts it is lifted by one: %s", (name) => {
  const { holds } = viewsOf(LIFTABLE[name]).judgement;
  expect(holds).not.toEqual([]);
  // A stranger's pull request asks for a review first.
  const silent = holds.filter(({ isLiftedByApproval, task }) => !isLiftedByApproval && task !== "admit");
  expect(silent).toEqual([]);
});

test("a newcomer's pull request that waits for `/reeve review` is a maintainer's move", () => {
  const { status, dashboard } = viewsOf(known({ authorPermission: "read" }));
  expect([status.move, dashboard.need.kind]).toEqual(["maintainer", "admit"]);
  expect(status.nextSteps.join()).toContain("`/reeve review`");
});

test("one that waits for a maintainer's second review is on the dashboard", () => {
  const { status, dashboard } = viewsOf(FAULTS["second review"]);
  expect(status.move).toBe("reviewers");
  expect(dashboard.need).toMatchObject({ kind: "decide", lift: expect.stringContaining("review again") });
});

const intoMain = (facts) => {
  facts.pull.base = "main";
  facts.record.inspection.subject = subjectOf(facts.pull);
  facts.record.commands.push(command(facts, "approve"));
};

test.each([
  ["assist", "pass", "Ready for a maintainer to merge."],
  ["autonomous", "block", "Reeve merges into main only once the policy names it in `merge.branches`."],
])("in %s mode, the dashboard tells one story of a ready one into main", (mode, state, why) => {
  const { dashboard, status, comment } = viewsOf(intoMain, (facts) =>
    Object.assign(facts.setup.policy, { mode }),
  );
  expect(dashboard).toMatchObject({ gate: { state }, need: { kind: "merge", why } });
  expect(comment).toContain(why);
  expect(status).toMatchObject({ ready: true, move: "maintainer" });
});

test.each([
  ["red target", "The check nightly fails on develop."],
  ["spent target", "Pull request 6 from develop was merged"],
  ["not up to date", "CI has not tested it with develop as it is now."],
  ["target unreadable", "Reeve could not read what CI has tested"],
])("status does not say ready where the gate holds for the target's sake: %s", (name, why) => {
  expect(viewsOf(FAULTS[name]).status).toMatchObject({
    ready: false,
    blockers: [{ issues: [expect.stringContaining(why)] }],
  });
});

test("nor between the end of CI and Reeve's look at the target, nor after a push", () => {
  const waiting = viewsOf(UNLIFTABLE["pending check"], known({ evidence: undefined }));
  expect(waiting.status.blockers).toMatchObject([{ source: "ci" }]);
  expect(waiting.statusOf({ checks: [aCheck()] })).toMatchObject({ ready: false, move: "reeve" });
  const pull = aPull({ head: "c".repeat(40) });
  expect(viewsOf().statusOf({ pull })).toMatchObject({ ready: false, move: "reeve" });
});

test("with no comment of Reeve's, status says that it does not know the gate", () => {
  const { status, statusOf } = viewsOf(FAULTS["too large"]);
  const notKnown = expect.arrayContaining([expect.stringContaining("Reeve's gate")]);
  expect(status.notKnown).not.toEqual(notKnown);
  // Its check has passed, which is only the verdict.
  expect(statusOf({ comments: [] })).toMatchObject({
    ready: false,
    move: "reeve",
    notKnown,
    blockers: [{ kind: "unknown" }],
  });
  expect(statusOf({ comments: [], checks: [aCheck()] })).toMatchObject({ ready: true, notKnown });
});

test("a stranger's words cannot leave the hidden data, and a stranger's copy of it is not believed", () => {
  const name = "`--> <b>` @dependabot merge";
  const red = (facts) =>
    Object.assign(facts.evidence, {
      target: [[aCheck({ name, state: "failed", job: { workflow: { event: "schedule" } } })]],
    });
  const { comment, status, statusOf } = viewsOf(red);
  expect(comment.split("\n").at(-1)).toMatch(/^<!-- holds: [^<>@]* -->$/);
  expect(status.blockers).toMatchObject([{ issues: [expect.stringContaining("--> <b>")] }]);
  const copied = statusOf({ comments: [{ ...aComment(comment), author: account("stranger") }] });
  expect(JSON.stringify(copied.nextSteps)).not.toContain("Repair that first");
});

test.each([
  ["an App", "reeve[bot]", {}, true],
  ["a member", "reeve-bot", {}, true],
  ["the `--bot` account", "merger", { bot: "merger" }, true],
  ["the Action, in a saved file", "github-actions", { source: "file" }, true],
  ["the `--bot` App, in a saved file", "reeve", { bot: "reeve[bot]", source: "file" }, true],
  ["a stranger with a bot's name", "friendly-bot", {}, false],
  ["a stranger with a bot's name, in a saved file", "friendly-bot", { source: "file" }, false],
  ["a stranger with the name of the `--bot` App", "reeve", { bot: "reeve[bot]" }, false],
  ["another App than the `--bot` one", "other[bot]", { bot: "reeve[bot]" }, false],
])("whether hidden data is believed from %s", (_name, login, settings, isBelieved) => {
  const { comment, statusOf } = viewsOf(FAULTS["red target"]);
  const { nextSteps } = statusOf({ comments: [aComment(comment, login)] }, settings);
  expect(nextSteps.join().includes("Repair that first")).toBe(isBelieved);
});
