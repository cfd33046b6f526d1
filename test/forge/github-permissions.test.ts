import { expect, test } from "vitest";
import { appRights } from "../../src/adapters/forge/github/permissions.ts";
import { aGitHub } from "../support/github/fixture.ts";

test.each([
  ["the manifest's permissions", ["passed"], []],
  ["no permission for actions", ["failed", "passed"], ["actions"]],
])("an App with %s sees a failed run and its successor as %j", async (_name, states, withheld) => {
  const { pr, snapshot, fake } = await aGitHub({ as: "app" });
  for (const name of withheld) delete fake.grants.permissions[name];
  pr.addRun("test", "failure", { name: "CI", event: "pull_request", runId: 1 });
  pr.addRun("test", "success", { name: "CI", event: "pull_request", runId: 2 });
  expect((await snapshot()).checks.map(({ state }) => state)).toEqual(states);
});

test.each([
  [true, 1],
  [false, 0],
])("members is asked of an organisation's App alone (%s)", (isOrganisation, times) => {
  const { warnings } = appRights({}, isOrganisation);
  expect(warnings.filter(({ problem }) => problem.includes("members: read"))).toHaveLength(times);
});
