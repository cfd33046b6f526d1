import { expect, test } from "vitest";
import { healthy, LIFTABLE, UNLIFTABLE } from "../../test/support/pull-facts.ts";
import { account, REEVE } from "../../test/support/pulls.ts";
import { judge } from "./judgement.ts";
import { withMilestones } from "./milestones.ts";

const noted = (facts) => withMilestones([], facts, judge(facts))[0]?.fields.milestones;

test.each([
  ["major finding", ["findings"]],
  ["policy edit", ["decision"]],
  ["not admitted", ["admission"]],
  ["unreadable", ["fault"]],
  ["too large", ["limits"]],
  ["failed check", ["checks"]],
  ["conflict", ["conflicts"]],
  ["changes requested", ["objection"]],
  ["held", ["on-hold"]],
  ["capped", ["freeze"]],
  ["pending check", []],
  ["unknown conflicts", []],
  ["failed call", []],
  ["draft", []],
])("%s is counted as held for %j", (name, causes) => {
  const facts = healthy();
  ({ ...LIFTABLE, ...UNLIFTABLE })[name](facts);
  expect(Object.keys(noted(facts).held)).toEqual(causes);
});

test("what Reeve would close is held only while a person has to do that", () => {
  const facts = healthy();
  LIFTABLE.malicious(facts);
  expect(noted(facts).held).toEqual({});
  facts.setup.policy.mode = "assist";
  expect(noted(facts).held).toHaveProperty("unwanted");
});

test("a hold keeps its first time, and outlasts its cause", () => {
  const facts = healthy();
  UNLIFTABLE.conflict(facts);
  facts.record.milestones = noted(facts);
  facts.now = new Date("2026-03-05T12:00:00Z");
  expect(noted(facts)).toBeUndefined();
  facts.snapshot.conflicts = "none";
  expect(noted(facts)).toBeUndefined();
});

test("a hold is in shadow only until Reeve may speak", () => {
  const facts = healthy();
  UNLIFTABLE.conflict(facts);
  const marks = ["shadow", "assist", "shadow"].map((mode) => {
    facts.setup.policy.mode = mode;
    facts.record.milestones = noted(facts) ?? facts.record.milestones;
    return facts.record.milestones.isHeldInShadow;
  });
  expect(marks).toEqual([true, undefined, undefined]);
});

const SHARED = { ...REEVE.self, isBot: false };
const QUEUE = { ...account("queue"), isBot: true };

test.each([
  ["Reeve, on a person's account", SHARED, true, "reeve"],
  ["the person whose account Reeve has", SHARED, false, "person"],
  ["a person, after Reeve had queued it", account("maintainer"), true, "person"],
  ["the queue that Reeve put it in", QUEUE, true, "reeve"],
  ["another bot", QUEUE, false, "bot"],
  ["a deleted account", null, false, "unknown"],
])("a merge by %s", (_name, by, hasSent, expected) => {
  const facts = { ...healthy(), identity: { ...REEVE, self: SHARED } };
  facts.pull.state = "merged";
  facts.snapshot.ending = { at: "2026-03-01T12:00:05Z", by };
  // A merge that the mode held back is noted as the last one too.
  facts.record.attempts.lastMerge = { commit: facts.pull.head };
  if (hasSent) Object.assign(facts.record, { queued: facts.record.seen }).attempts.hasEndedIt = true;
  expect(noted(facts).ending.by).toBe(expected);
});
