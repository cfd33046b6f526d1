import fc from "fast-check";
import { expect, test } from "vitest";
import {
  command,
  healthy,
  LIFTABLE,
  merges,
  pulled,
  reviewed,
  UNLIFTABLE,
} from "../../test/support/pull-facts.ts";
import { aComment, aFinding, aReview } from "../../test/support/pulls.ts";
import { marker } from "../domain/own.ts";
import { modelSettingsHash } from "../engine/backoff.ts";
import { NO_ACCESS } from "./commands/command.ts";
import { decide } from "./decide.ts";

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
  [["failed call"], "fault"],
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
const approvalOf = (earlier) => (facts) => {
  const given = command(facts, "approve");
  facts.record.commands.push({ ...given, subject: { ...given.subject, ...earlier } });
};

test.each([
  ["a verdict to close closes it", () => {}, 1],
  ["not before a moved target has been read", pulled({ baseCommit: "e".repeat(40) }), 0],
  [
    "nor after a maintainer's approval that could not be taken",
    refusedApproval("the target branch moved"),
    0,
  ],
  ["nor after one that an update or a rebase has left behind", approvalOf({ head: "c".repeat(40) }), 0],
  ["nor after one for another target", approvalOf({ base: "next" }), 0],
  ["nor after one of another description", approvalOf({ description: "other" }), 0],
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
