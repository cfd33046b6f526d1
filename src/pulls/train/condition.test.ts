import { expect, test } from "vitest";
import { command, healthy, merges } from "../../../test/support/pull-facts.ts";
import { aCheck, aPull } from "../../../test/support/pulls.ts";
import { Policy } from "../../policy/schema.ts";
import { decide } from "../decide.ts";
import { needsApproval } from "./condition.ts";

test.each([
  ["a branch of the repository", {}, false],
  ["a fork", { headRepository: "stranger/app" }, true],
  ["a deleted fork", { headRepository: null }, true],
  ["a push with no branch on Gitea", { headBranch: "refs/pull/7/head" }, true],
  ["Dependabot", { author: { login: "dependabot[bot]" } }, true],
  ["someone else, from Dependabot's branch", { headBranch: "dependabot/npm_and_yarn/zod-4" }, true],
])("whether a pull request from %s needs approval to board", (_name, fields, expected) => {
  const pull = aPull({ headRepository: "acme/app", ...fields });
  expect(needsApproval(pull, { owner: "acme", name: "app" })).toBe(expected);
});

function withTrain(train = {}, settings = {}) {
  const facts = healthy();
  facts.setup.policy = Policy.parse({ mode: "autonomous", merge: { train: settings } });
  const line = { target: facts.pull.base, tickets: [], aside: [] };
  return { ...facts, train: { line, mayRunWithSecrets: true, ...train } };
}

const CLOSED = { whyAlone: "The last train timed out." };

test("one that failed on a train stays off when the rest go one at a time, until a retry", () => {
  const facts = withTrain(CLOSED);
  expect(merges(facts)).toBe(true);
  const { number, head } = facts.pull;
  facts.train.line.aside.push({ number, head, why: "failed", check: { name: "e2e", summary: "" } });
  expect(merges(facts)).toBe(false);
  facts.record.commands.push(command(facts, "retry"));
  expect(merges(facts)).toBe(true);
});

test.each([
  ["it has not run", () => {}, false],
  ["it passed on the pull request", (facts) => facts.snapshot.checks.push(aCheck({ name: "e2e" })), true],
  ["a maintainer does without", (facts) => facts.record.commands.push(command(facts, "approve")), true],
])("with no train to run a named check, where %s", (_name, change, expected) => {
  const facts = withTrain(CLOSED, { checks: ["e2e"] });
  change(facts);
  expect(merges(facts)).toBe(expected);
});

test.each([
  ["this head", (head) => head, "ready"],
  ["a head that Reeve has since updated", () => "earlier", "out"],
])("a fork with an approval of %s", (_name, headOf, state) => {
  const facts = withTrain({ mayRunWithSecrets: false });
  const approval = command(facts, "approve");
  approval.subject.head = headOf(facts.pull.head);
  facts.record.commands.push(approval);
  Object.assign(facts.record.inspection, { updatedFrom: ["earlier"] });
  expect(decide(facts).boarding.state).toBe(state);
});

test.each([
  ["an ordinary change", () => {}, false],
  ["a sensitive path", ({ inspection }) => inspection.measures.sensitivePaths.push("release.sh"), true],
  ["a change that was not read", (record) => delete record.inspection, true],
])("whether %s gets a train to itself", (_name, change, expected) => {
  const facts = withTrain();
  change(facts.record);
  expect(decide(facts).boarding.travelsAlone).toBe(expected);
});
