import { expect, test } from "vitest";
import { aCheck, REEVE } from "../../../test/support/pulls.ts";
import { Policy } from "../../policy/schema.ts";
import { jobKey } from "../gate/ci.ts";
import { expectationsOf, resultOf } from "./result.ts";

const job = { workflow: { name: "Semantic release", path: "release.yml", event: "push" } };

test.each([
  ["build", "failed", "red"],
  ["build", "pending", "open"],
  ["build", "passed", "green"],
  ["commitlint", "failed", "green"],
])("in a workflow that sounds like paperwork, %s is %s, so the train is %s", (name, state, expected) => {
  const checks = [aCheck({ name: "lint" }), aCheck({ name, state, job })];
  const rules = { policy: Policy.parse({ merge: { train: {} } }), identity: REEVE };
  expect(resultOf({ expected: [], required: [] }, checks, rules).state).toBe(expected);
});

test("a job that every member skipped is noted apart from those that have to pass", () => {
  const [lint, tests] = [aCheck({ name: "lint" }), aCheck({ name: "test", detail: "skipped" })];
  const members = [{ checks: [lint, tests] }, { checks: [{ ...lint, detail: "skipped" }] }];
  expect(expectationsOf(members, { policy: Policy.parse({}), identity: REEVE })).toMatchObject({
    expected: [{ name: "lint" }],
    skipped: [jobKey(tests)],
  });
});
