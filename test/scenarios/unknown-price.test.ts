import { afterAll, beforeAll, expect, test } from "vitest";
import { startGitHubStage } from "../support/github/stage.ts";
import { toolCall } from "../support/scripted-model.ts";
import { aStory, POLICY, saying } from "../support/story.ts";
import { aReportedFault, WIDGET } from "./fixes/set-up.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

test("a review that an assumed price holds goes on once the model is called free", async () => {
  const policy = { [POLICY]: "mode: autonomous\nbudget: {dollarsPerReview: 0.1}" };
  const { greenPull, run, model, env } = await aStory(stage, policy);
  const pull = await greenPull();
  await run(3);
  expect([model.requests, (await pull.view()).reeveComments]).toEqual([[], saying("0,0")]);
  env.REEVE_MODEL_PRICE = "0,0";
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test("a fix stops at `fix.dollars`", async () => {
  const tell = (files) => aStory(stage, files);
  const { issue, command, repository, model } = await aReportedFault(tell, "fix: {dollars: 0.2}");
  model.fixer.always(toolCall("read_file", { path: WIDGET }));
  await issue.comment("/reeve fix", "maintainer");
  await command(["run", repository.slug]);
  expect(model.fixer.requests.length).toBeGreaterThan(0);
  expect((await issue.view()).reeveComments).toEqual([expect.stringMatching(/fix\.dollars.*0,0/s)]);
});
