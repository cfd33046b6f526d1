import { expect, test } from "vitest";
import { account, aPull, HEAD } from "../../../test/support/pulls.ts";
import { Policy } from "../../policy/schema.ts";
import { decide } from "./decide.ts";

const NOW = new Date("2026-03-01T12:00:00Z");
const inHours = (hours: number) => new Date(NOW.getTime() + hours * 3_600_000).toISOString();
const ORDER = { id: "comment-1", via: "comment", by: account("maintainer"), at: inHours(-1) };
const JOB = {
  order: ORDER,
  issue: { number: 5 },
  onPull: { findings: [{ id: "0a1b2c3d" }], paths: [] },
  base: { commit: HEAD },
  starts: 0,
};
const NO_FINDINGS = { ...JOB, onPull: { findings: [], paths: [] } };
const PATCH = { edits: [], title: "Widen", summary: "Wider.", proof: "passes", tests: [] };
const OUTAGE = { at: inHours(0), attempts: 1, failure: { message: "Down.", transient: true } };

/** The next effects, or else the state, and what the first one has Reeve say. */
function outcomeOf({ job, order, policy = {}, ...rest }) {
  const record = { taken: [], job: job && { ...JOB, ...job } };
  const { state, effects } = decide({
    record,
    pull: aPull(),
    order: order && { job: JOB, ...order },
    said: [],
    policy: Policy.parse(policy),
    hasModel: true,
    now: NOW,
    ...rest,
  });
  const after = effects[0]?.update?.(record);
  if (!after) return effects.map(({ kind }) => kind).join(", ") || state;
  return after.notice
    ? `say on ${after.notice.onKind}: ${after.notice.text}`
    : after.job
      ? "go on"
      : "end in silence";
}

test.each([
  ["an order is taken up", { order: {} }, /^go on/],
  ["it waits for the review of its head", { order: { isBeingReviewed: true } }, /^working/],
  ["nothing to do is said", { order: { job: NO_FINDINGS } }, /^say on pull: There is no open finding/],
  [
    "a hint is enough",
    { order: { job: { ...NO_FINDINGS, order: { ...ORDER, hint: "Add a test." } } } },
    /^go on/,
  ],
  ["one that is answered on the forge", { order: {}, said: [{ topic: "fix comment-1" }] }, /^end in silence/],
  ["one that a new install finds", { order: { predatesStore: true } }, /^go on/],
  [
    "one that a lost store may have paid for",
    { order: { predatesStore: true, followsReview: true } },
    /ask again/,
  ],
  [
    "an old one that a new store finds",
    { order: { predatesStore: true, job: { ...JOB, order: { ...ORDER, at: inHours(-25) } } } },
    /^end in silence/,
  ],
  ["fixes are switched off", { order: {}, policy: { abilities: { fix: false } } }, /abilities\.fix/],
  ["they are switched off later", { job: {}, policy: { abilities: { fix: false } } }, /abilities\.fix/],
  ["no model", { order: {}, hasModel: false }, /No model/],
  ["a job sets the agent to work", { job: {} }, /^attempt/],
  ["not beside another run", { job: { claim: { until: inHours(1) } } }, /^working/],
  ["nor during an outage", { job: { setback: OUTAGE } }, /^stalled/],
  ["a new order replaces one that waits", { job: { setback: OUTAGE }, order: {} }, /^end in silence/],
  ["an agent that never finishes", { job: { starts: 4 } }, /^say on pull: Reeve gave up/],
  ["a patch is pushed", { job: { pending: PATCH } }, /^push$/],
  ["not after a push", { job: { pending: PATCH }, whyDropped: "It moved." }, /It moved.*pushed nothing/],
  ["unless that was its own", { job: { pending: PATCH }, whyDropped: "It moved.", landedAs: "c" }, /^go on/],
  [
    "an ended pull request",
    { job: {}, whyDropped: "Closed.", pull: aPull({ state: "closed" }) },
    /^end in silence/,
  ],
])("%s", (_name, facts, expected) => {
  expect(outcomeOf(facts)).toMatch(expected);
});
