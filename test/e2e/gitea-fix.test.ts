import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { BUGGY, THE_FIX, THE_TEST } from "../support/fix-agent.ts";
import { startGiteaStage } from "../support/gitea/stage.ts";
import { until } from "../support/gitea/until.ts";
import { triaged } from "../support/issue-answers.ts";
import { aStory, POLICY } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGiteaStage({ onAccessToken: true });
});
afterAll(() => stage.stop());

test("an issue becomes a proved fix, is revised on request, and merges on a person's approval", async () => {
  const policy = "mode: autonomous\nmerge: {branches: [main]}\n";
  const { repository, model, env, run } = await aStory(stage, { [POLICY]: policy, ...BUGGY });
  Object.assign(env, {
    PATH: process.env.PATH,
    REEVE_SANDBOX: "bubblewrap",
    REEVE_SANDBOX_PATHS: dirname(dirname(process.execPath)),
    REEVE_TEST_COMMAND: "node --test test/*.js",
  });
  const issue = await repository.openIssue({ title: "add subtracts", body: "add(1, 2) gives -1." });
  model.next(triaged());
  await run();
  await issue.addLabel("reeve:fix");
  // Reeve first ends the conversation, and its labels must not be taken for an edit of the issue.
  await sleep(2_100);
  model.fixes({ files: { ...THE_FIX, ...THE_TEST }, title: "Make add add" });
  await run();
  const pull = await repository.pullFrom(`reeve/fix-${issue.number}`);
  const first = await pull.view();
  expect(first.body).toContain("including `test/add.test.js`. They fail without the fix and pass with it");

  await pull.review("request-changes", "maintainer", "Say in a comment what it does.");
  const revised = `// Adds two numbers.\n${THE_FIX["src/add.js"]}`;
  model.fixes({ files: { "src/add.js": revised }, title: "Make add add" });
  await run();
  expect(model.fixer.requests.at(-1).prompt).toContain("Say in a comment what it does.");
  await until("the revision shows", async () => (await pull.view()).head !== first.head);

  await pull.setCheck("ci", "success");
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "success" } });
  await pull.review("approve");
  await until("it is merged", async () => {
    await run();
    return (await pull.view()).state === "merged";
  });
  expect(await repository.read("main", "src/add.js")).toBe(revised);
  await until("the issue is closed", async () => (await issue.view()).state === "closed");
});
