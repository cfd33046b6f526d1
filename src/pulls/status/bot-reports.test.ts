// These comments were written for the tests in each bot's format.
import { expect, test } from "vitest";
import { APPROVES, account, aReader, aSnapshot, minute } from "../../../test/support/readiness.ts";
import { readStatements } from "../../comments/model/read.ts";
import { Policy } from "../../policy/schema.ts";
import { objectionsTo } from "../gate/objections.ts";
import { assessByWording } from "./assess.ts";

const CONCERN = "## PR Reviewer Guide\n\n**Security concerns**\n\nThe token is logged.";
const NO_CONCERN = "## PR Reviewer Guide\n\nNo major issues detected";
const SUGGESTIONS = "## PR Code Suggestions\n\nNone this time.";
const COVERED = "## [Codecov](https://x.test) Report\n\nAll modified lines are covered.";
const PREPARING = "Preparing review...";
const FAILED = "Failed to generate code suggestions for PR";
const LEAK = "A key is committed in config.ts.";
const FINE = "All is well now.";
const by = (tool, body) => `<!-- ${tool} run 1234 -->\n${body}`;
const edited = (body, at) => [body, { editedAt: minute(at) }];

const saidBy = (login, said) => aSnapshot(said.map((one) => [login, ...[one].flat()]));

/** The model is gullible: it takes any notice that reaches it for an all-clear, or for an objection. */
async function holds(snapshot) {
  const policy = Policy.parse({});
  const identity = { self: account("reeve"), appId: undefined };
  const facts = { snapshot, identity, policy, writers: new Set(), approvals: [], readings: {} };
  const reader = aReader({
    [LEAK]: "change",
    [FAILED]: "change",
    [FINE]: "withdraws",
    [PREPARING]: "withdraws",
  });
  const { readings } = await readStatements(objectionsTo(facts).inForce, {}, reader);
  const { fixed, inferred } = objectionsTo({ ...facts, readings });
  return fixed.length + inferred.length > 0;
}

test.each([
  ["a notice lifts no report", [CONCERN, PREPARING], true],
  ["nor a concern in prose", [LEAK, PREPARING], true],
  ["a failure to report lifts nothing", [CONCERN, FAILED], true],
  ["and is no objection", [FAILED], false],
  ["nor is a placeholder that turns into one", [edited(FAILED, 3)], false],
  ["a notice over an older report holds in its place", [edited(PREPARING, 60)], true],
  ["also when the new run fails", [edited(FAILED, 60)], true],
  ["the same tool's all-clear lifts its report", [CONCERN, NO_CONCERN], false],
  ["the same bot's other tool does not", [CONCERN, SUGGESTIONS], true],
  ["another bot under that login does not", [CONCERN, COVERED], true],
  ["nor does it lift a concern in prose", [LEAK, COVERED], true],
  ["a workflow's approval lifts nothing", [LEAK, ["", APPROVES]], true],
  ["prose lifts no report", [CONCERN, FINE], true],
  ["it lifts its own tool's prose", [by("scan", LEAK), by("scan", FINE)], false],
  ["and no other's", [by("scan", LEAK), by("size", FINE)], true],
])("under a shared login, %s", async (_name, said, isHeld) => {
  expect(await holds(saidBy("github-actions[bot]", said))).toBe(isHeld);
});

test("an App's approval lifts its own concern", async () => {
  expect(await holds(saidBy("scanner[bot]", [LEAK, ["", APPROVES]]))).toBe(false);
});

test.each([
  [[CONCERN, PREPARING], false, "P1"],
  [[FAILED], false, "P3"],
  [[CONCERN, COVERED], true, "P1"],
  [[CONCERN, NO_CONCERN], true, "P3"],
])("with no model, %j and perBot %s is %s", (said, perBot, priority) => {
  const reading = { state: saidBy("github-actions[bot]", said), source: "forge", insiders: new Set() };
  expect(assessByWording(reading, { policy: { bots: [], humans: [], perBot } }).priority).toBe(priority);
});
