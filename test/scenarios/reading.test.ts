import { afterAll, beforeAll, expect, test } from "vitest";
import { A_PNG } from "../support/changes.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { A_FIX, AUTONOMOUS, aStory, saying } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage({ as: "app" });
});
afterAll(() => stage.stop());

test("a screenshot and a lock file that the model has read merge with no person", async () => {
  const lock = (version) => `pad@^1:\n  version "${version}"\n`;
  const { greenPull, run, model } = await aStory(stage, { ...AUTONOMOUS, "yarn.lock": lock("1.0.0") });
  const pull = await greenPull({ files: { ...A_FIX, "yarn.lock": lock("1.0.1"), "shot.png": A_PNG } });
  await run();
  expect(model.reviews[0].prompt).toMatch(/pad@\^1:\n.*- version "1.0.0"\n.*\+ version "1.0.1"/);
  expect(await pull.view()).toMatchObject({
    state: "merged",
    reeveComments: saying("Security:** partly reviewed"),
  });
});

test("a zip that is named as a picture waits for a maintainer, who can lift that", async () => {
  const { greenPull, run } = await aStory(stage);
  const pull = await greenPull({ files: { ...A_FIX, "shot.png": Buffer.from("PK\x03\x04\0\0") } });
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("/reeve approve") });
  await pull.comment("/reeve approve");
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});
