import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { aGitHub } from "../support/github/fixture.ts";
import { FINE_GRAINED } from "../support/github/grants.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { objection } from "../support/scripted-model.ts";
import { A_FIX, aStory, saying } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage({ as: "fine-grained" });
});
afterEach(() => {
  stage.fake.grants = { permissions: { ...FINE_GRAINED } };
});
afterAll(() => stage.stop());

const workflow = (name: string, event = "pull_request", runId?: number) => ({
  name,
  event,
  runId,
  path: `.github/workflows/${name}.yml`,
});
const otherApp = ({ record }, conclusion: string | null, world = stage.fake.world) =>
  world.addRun(record.repository, {
    commit: record.head.sha,
    app: world.app("ci"),
    name: "scan",
    conclusion,
  });

test("the jobs of Actions read as they do with a classic token", async () => {
  const { pr, snapshot, fake } = await aGitHub({ as: "fine-grained" });
  await pr.setCheck("legacy", "success");
  pr.addRun("test", "failure", workflow("ci", "pull_request", 1));
  pr.addRun("test", "success", workflow("ci", "pull_request", 2));
  pr.addRun("test", "failure", workflow("ci", "push", 3));
  pr.addJoblessRun("action_required", workflow("docs"));
  const { checks } = await snapshot();
  fake.grants = undefined;
  expect(checks).toHaveLength(4);
  expect(checks).toEqual((await snapshot()).checks);
});

test("a job that starts between two requests does not stand in for another App's run", async () => {
  const { pr, snapshot, fake, world } = await aGitHub({ as: "fine-grained" });
  otherApp(pr, "failure", world);
  fake.intercept("actions/list-workflow-runs-for-repo", (proceed) => {
    pr.addRun("test", "success");
    return proceed();
  });
  expect((await snapshot()).checks).toBeUndefined();
});

test("the job of one of GitHub's agents neither holds the checks nor stands in for another App's run", async () => {
  const { pr, snapshot, world } = await aGitHub({ as: "fine-grained" });
  const managed = (name: string) => ({ name, event: "dynamic", path: `dynamic/${name}` });
  pr.addRun("Analyze", "success", managed("github-code-scanning/codeql"));
  pr.addRun("github-advanced-security", "success", managed("agents/github-advanced-security"));
  expect.soft((await snapshot()).checks).toMatchObject([{ name: "Analyze" }]);
  otherApp(pr, "failure", world);
  expect((await snapshot()).checks).toBeUndefined();
});

test("a commit's jobs are found beneath a hundred scheduled runs", async () => {
  const { pr, snapshot } = await aGitHub({ as: "fine-grained" });
  pr.addRun("test", "failure", workflow("ci", "push"));
  for (let id = 1; id <= 100; id++) pr.addRun("sweep", "success", workflow("nightly", "schedule", id));
  expect((await snapshot()).checks).toMatchObject([{ name: "test", state: "failed" }]);
});

test("a pull request waits for Actions, and merges once a required job has passed on a second attempt", async () => {
  const { repository, run } = await aStory(stage);
  const integrationId = stage.fake.world.app("github-actions").id;
  await repository.protect("develop", { ruleset: [{ context: "test", integrationId }] });
  const pull = await repository.openPull({ files: A_FIX });
  pull.addRun("test", "failure");
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("test failed") });
  pull.addRun("test", "success");
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test.each([
  ["another App's run", (pull) => otherApp(pull, "failure"), "Use a GitHub App or a classic token"],
  [
    "another App's run beside a dispatched job",
    (pull) => [otherApp(pull, null), pull.addRun("by hand", "success", workflow("x", "workflow_dispatch"))],
    "Use a GitHub App or a classic token",
  ],
  ["Actions", () => delete stage.fake.grants.permissions.actions, "Let it read Actions"],
])("if it cannot read %s, the review goes out and the hold says why", async (_name, arrange, cure) => {
  const { greenPull, run } = await aStory(stage);
  const pull = await greenPull();
  pull.addRun("test", "success");
  arrange(pull);
  await run();
  expect(await pull.view()).toMatchObject({
    state: "open",
    verdict: { state: "success" },
    reeveComments: saying(cure),
  });
});

test("an objection is published beside checks that cannot be read", async () => {
  const { greenPull, run, model } = await aStory(stage);
  const pull = await greenPull();
  otherApp(pull, "success");
  model.next(objection());
  await run();
  expect(await pull.view()).toMatchObject({ verdict: { state: "failure" } });
});

test("an unread check that merged pull requests had, and that may be yet to start, holds the merge", async () => {
  const { greenPull, run } = await aStory(stage);
  const earlier = await greenPull({ files: { "b.ts": "b\n" } });
  otherApp(earlier, "success");
  await earlier.merge();
  const pull = await greenPull();
  await run(3);
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("classic token") });
});

test("on a public repository, it reads every check", async () => {
  const { greenPull, run } = await aStory(stage);
  stage.fake.grants.isPublic = true;
  const pull = await greenPull();
  otherApp(pull, "success");
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});
