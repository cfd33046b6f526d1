import { expect, onTestFinished, test } from "vitest";
import { anActionStory, ciEnded } from "../support/action.ts";
import { until } from "../support/gitea/until.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { startServer, WEBHOOK_SECRET } from "../support/serve.ts";
import { aStory } from "../support/story.ts";
import { aReportedFault, WIDGET, widthOf } from "./fixes/set-up.ts";

async function aStage(options?: object) {
  const stage = await startGitHubStage(options);
  onTestFinished(() => stage.stop());
  return stage;
}

test("the Action reviews and revises its own fix with no event for it, and says that no CI starts", async () => {
  const stage = await aStage({ as: "job" });
  const { issue, on, pullFrom, model, repository, branch } = await aReportedFault((files) =>
    anActionStory(stage, files),
  );
  await issue.comment("/reeve fix", "maintainer");
  const first = await on({ name: "issue_comment", payload: { issue: { number: issue.number } } });
  expect(first.code, first.log).toBe(0);
  const pull = await pullFrom();
  expect(await pull.view()).toMatchObject({
    verdict: { state: "success" },
    body: expect.stringMatching(/start no CI\..* give Reeve a personal access token/),
  });

  await pull.setCheck("ci", "failure");
  model.fixes({ files: widthOf(3) });
  await on(ciEnded(pull));
  expect([await repository.read(branch, WIDGET), (await pull.view()).verdict?.state]).toEqual([
    widthOf(3)[WIDGET],
    "success",
  ]);
});

test("the server goes from a comment's delivery to a fix, and from a review's to its revision", async () => {
  const stage = await aStage();
  const { issue, env, cwd, pullFrom, model, repository, branch } = await aReportedFault(
    (files) => aStory(stage, files),
    "review: {quietSeconds: 0}",
  );
  const { deliver } = await startServer([], { cwd, env: { ...env, REEVE_WEBHOOK_SECRET: WEBHOOK_SECRET } });
  await issue.comment("/reeve fix", "maintainer");
  await deliver("issue_comment", repository.slug, { issue: { number: issue.number } });
  await until("it is reviewed", async () => (await (await pullFrom())?.view())?.verdict?.state === "success");

  const pull = await pullFrom();
  model.fixes({ files: widthOf(3) });
  await pull.review("request-changes", "maintainer", "Make it 3.");
  await deliver("pull_request_review", repository.slug, { pull_request: { number: pull.number } });
  await until("it is revised", async () => (await repository.read(branch, WIDGET)) === widthOf(3)[WIDGET]);
  expect(await pullFrom(`${branch}-2`)).toBeUndefined();
});
