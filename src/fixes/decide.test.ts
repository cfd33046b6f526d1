import { expect, test } from "vitest";
import { account, aPull, HEAD } from "../../test/support/pulls.ts";
import { NO_USAGE } from "../domain/review.ts";
import { Policy } from "../policy/schema.ts";
import { decide } from "./decide.ts";
import { descriptionId, descriptionOf } from "./wording.ts";

const NOW = new Date("2026-03-01T12:00:00Z");
const inMinutes = (minutes: number) => new Date(NOW.getTime() + minutes * 60_000).toISOString();
const ORDER = { id: "comment-1", via: "comment", by: account("maintainer"), at: inMinutes(-30) };
const ISSUE = { number: 5, title: "Too narrow", body: "", comments: [] };
const BASE = { branch: "develop", commit: "b".repeat(40) };
const PATCH = { edits: [], title: "Widen", summary: "Wider.", proof: "passes", tests: [] };
const JOB = {
  order: ORDER,
  issue: ISSUE,
  branch: "reeve/fix-5",
  base: BASE,
  descriptions: [],
  revisions: 0,
  addressed: [],
  dollars: 0,
  starts: 0,
};
const PENDING = { ...PATCH, parent: BASE.commit, changes: [] };
const PUSHED = { ...PATCH, commit: HEAD, at: inMinutes(-5) };
const LEFT = [{ key: "one", text: "A check failed." }];
const OUTAGE = {
  at: inMinutes(0),
  attempts: 1,
  failure: { kind: "unavailable", message: "Down.", transient: true },
};

function planOf({ job, order, proposed, policy, record, ...rest }) {
  const { state, effects } = decide({
    issue: { ...ISSUE, state: "open" },
    record: { format: 1, taken: [], usage: NO_USAGE, log: [], job: job && { ...JOB, ...job }, ...record },
    order: order && {
      order: ORDER,
      settles: [ORDER.id],
      issue: ISSUE,
      branch: JOB.branch,
      base: BASE,
      isEditedSince: false,
      ...order,
    },
    said: [],
    proposed: proposed && { pull: aPull(), left: LEFT, ...proposed },
    policy: Policy.parse(policy ?? {}),
    hasModel: true,
    startsCi: true,
    now: NOW,
    ...rest,
  });
  return { state, effects };
}

const kindsOf = (facts) => {
  const { state, effects } = planOf(facts);
  return effects.length > 0 ? effects.map(({ kind, action }) => action ?? kind).join(", ") : state;
};

test.each([
  ["an order is taken up", {}, {}, { job: { branch: "reeve/fix-5" } }],
  [
    "an edited issue is refused",
    { isEditedSince: true },
    {},
    { notice: { text: expect.stringContaining("edited") } },
  ],
  [
    "so is a missing base",
    { base: undefined },
    {},
    { notice: { text: expect.stringContaining("fix.base") } },
  ],
  [
    "and a lack of a model",
    {},
    { hasModel: false },
    { notice: { text: expect.stringContaining("No model") } },
  ],
  [
    "and a policy with fixes off",
    {},
    { policy: { abilities: { fix: false } } },
    { notice: { text: expect.stringContaining("abilities.fix") } },
  ],
  [
    "a closed issue gets no answer",
    {},
    { issue: { state: "closed" } },
    { ending: { why: "The issue is closed." } },
  ],
  [
    "an order older than a pull request is answered by it",
    { earlier: aPull({ state: "closed" }) },
    {},
    { ending: { pull: 7 } },
  ],
  ["so is one that has its comment", {}, { said: [{ id: "9", topic: "fix comment-1" }] }, { ending: {} }],
])("%s", (_name, order, facts, expected) => {
  const record = planOf({ order, ...facts }).effects[0].update({ taken: [] });
  expect(record).toMatchObject({ taken: [ORDER.id], ...expected });
  expect(["job", "notice"].filter((key) => record[key])).toEqual(
    ["job", "notice"].filter((key) => key in expected),
  );
});

test.each([
  ["a new job starts the agent", {}, {}, "attempt"],
  ["but not while another run has it", { claim: { until: inMinutes(5) } }, {}, "working"],
  ["until that run's claim lapses", { claim: { until: inMinutes(-1) }, starts: 1 }, {}, "attempt"],
  [
    "or at once, if that run has lost its lease",
    { claim: { until: inMinutes(5) }, starts: 1 },
    { holdsLease: true },
    "attempt",
  ],
  ["an outage is waited out", { setback: OUTAGE }, {}, "stalled"],
  ["too many starts end it", { starts: 4 }, {}, "give up"],
  ["a patch is pushed", { pending: PENDING }, {}, "push"],
  ["and only noted if it landed before a crash", { pending: PENDING }, { landedAs: HEAD }, "note"],
  ["a pushed patch gets its pull request", { pushed: PUSHED }, {}, "note, note, open"],
  [
    "unless the issue was closed meanwhile",
    { pushed: PUSHED },
    { issue: { state: "closed" } },
    "end the fix",
  ],
  ["or the order was called off", { pending: PENDING }, { isCalledOff: true }, "end the fix"],
  [
    "what shadow mode holds back is dropped",
    { pending: PENDING },
    { policy: { mode: "shadow" } },
    "push, end the fix",
  ],
  [
    "and so is its pull request",
    { pushed: PUSHED },
    { policy: { mode: "shadow" } },
    "note, note, open, end the fix",
  ],
])("%s", (_name, job, facts, expected) => {
  expect(kindsOf({ job, ...facts })).toBe(expected);
});

const OLD_BODY = descriptionOf(JOB, { ...PUSHED, summary: "Before." }, true);

test.each([
  ["what is left is revised", {}, {}, "attempt"],
  ["but only once", { addressed: ["one"] }, {}, "proposed"],
  ["not on a person's commit", {}, { pull: aPull({ head: "c".repeat(40) }) }, "proposed"],
  [
    "nor is a finished revision pushed onto one",
    { pending: PENDING },
    { pull: aPull({ head: "c".repeat(40) }) },
    "proposed",
  ],
  ["not under a hold", { pending: PENDING }, { isHeld: true }, "proposed"],
  ["not once it has another target", {}, { pull: aPull({ base: "release" }) }, "stop revising"],
  ["not before the review is in", {}, { isBeingReviewed: true }, "proposed"],
  ["not while checks run", {}, { hasRunningChecks: true }, "proposed"],
  [
    "unless they take hours",
    { pushed: { ...PUSHED, at: inMinutes(-90) } },
    { hasRunningChecks: true },
    "attempt",
  ],
  ["the rounds run out", { revisions: 3 }, {}, "stop revising"],
  ["an ended pull request ends the job", {}, { pull: aPull({ state: "merged" }) }, "end the fix"],
  [
    "Reeve's own description follows the patch",
    { descriptions: [descriptionId(OLD_BODY)] },
    { pull: aPull({ body: OLD_BODY }) },
    "note, describe",
  ],
  [
    "a person's stays",
    { descriptions: [descriptionId(OLD_BODY)] },
    { pull: aPull({ body: "Mine." }), left: [] },
    "proposed",
  ],
])("%s", (_name, job, proposed, expected) => {
  expect(kindsOf({ job: { pushed: PUSHED, ...job }, proposed })).toBe(expected);
});

test("a notice is said once, and a second copy is removed", () => {
  const record = { notice: { id: "comment-1", on: 5, text: "" } };
  const said = ["8", "9"].map((id) => ({ id, topic: "fix comment-1" }));
  expect([kindsOf({ record }), kindsOf({ record, said })]).toEqual(["tell, note", "remove-comment, note"]);
});
