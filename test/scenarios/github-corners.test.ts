import { afterAll, beforeAll, expect, test } from "vitest";
import { startGitHubStage } from "../support/github/stage.ts";
import { objection } from "../support/scripted-model.ts";
import { A_TOKEN } from "../support/secrets.ts";
import { A_FIX, aStory, POLICY } from "../support/story.ts";

// What only the fake can stage, or what does not depend on the forge.
let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

test.each([
  ["Reeve's approval", "Fine."],
  ["a maintainer's", "/reeve approve"],
])("%s does not cover what a rewound target brings back", async (_name, comment) => {
  const { repository, run } = await aStory(stage);
  const clean = repository.record.branches.get("develop");
  await repository.commit("develop", { "src/auth.ts": `const token = "${A_TOKEN}";\n` });
  const pull = await repository.openPull({ files: A_FIX });
  await pull.comment(comment);
  await run();
  expect(await pull.view()).toMatchObject({ verdict: { state: "success" } });

  stage.fake.world.push(repository.record, "develop", clean, { force: true });
  await pull.setCheck("ci", "success");
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "failure" } });
});

test("a rebase that changes only the lines around it clears no objection", async () => {
  const { greenPull, repository, run, model } = await aStory(stage, {
    [POLICY]: "mode: autonomous",
    "a.ts": "one\n",
  });
  const pull = await greenPull({ files: { "a.ts": "one\ntwo\n" } });
  model.next(objection());
  await run();
  await repository.commit("develop", { "a.ts": "zero\none\n" });
  pull.forcePush({ "a.ts": "zero\none\ntwo\n" });
  await pull.setCheck("ci", "success");
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "failure" } });
});

test("an approving review that Reeve withdrew is given again", async () => {
  const { greenPull, repository, run } = await aStory(stage, { [POLICY]: "abilities: {approve: true}" });
  const pull = await greenPull();
  await run();
  await repository.commit("main", { "AGENTS.md": "Be brief." });
  await run();
  expect(await pull.view()).toMatchObject({ reeveApprovals: 1, verdict: { state: "success" } });
});

test("labels that cannot be set hold no merge, and a comment that cannot be posted does", async () => {
  for (const [refused, state] of [
    ["/labels", "merged"],
    ["/comments", "open"],
  ]) {
    const { greenPull, run, tap } = await aStory(stage);
    const pull = await greenPull();
    tap.before = async ({ path, isWrite }) =>
      isWrite && path.endsWith(refused) ? { status: 403, message: "Forbidden" } : undefined;
    await run(3);
    expect(await pull.view()).toMatchObject({ state });
  }
});

test("a rate limit ends the pass at once", async () => {
  const { greenPull, run, tap } = await aStory(stage);
  await greenPull();
  await greenPull({ files: { "b.ts": "b();\n" } });
  const limited = {
    status: 403,
    message: "You have exceeded a secondary rate limit",
    headers: { "retry-after": "600" },
  };
  tap.before = async ({ path }) => (path.includes("/compare/") ? limited : undefined);
  await run(3);
  expect(tap.requests.findIndex(({ path }) => path.includes("/compare/"))).toBe(tap.requests.length - 1);
});

test("explain gives a merged pull request the decision of its day", async () => {
  const { greenPull, repository, run, command } = await aStory(stage);
  await greenPull();
  await run();
  await repository.commit("main", { "AGENTS.md": "Be brief." });
  expect((await command(["explain", `${repository.slug}#1`, "--json"])).json()).toMatchObject({
    state: "merged",
    decision: "approve",
  });
});

test("a bot's blocker yields to /reeve approve", async () => {
  const { greenPull, run } = await aStory(stage);
  const pull = await greenPull();
  await pull.comment("Must fix: the width overflows.", "linter[bot]");
  await pull.comment("All checks passed.", "coverage[bot]");
  await run();
  expect(await pull.view()).toMatchObject({ state: "open" });
  await pull.comment("/reeve approve");
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});
