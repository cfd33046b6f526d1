import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startGitHubStage } from "../support/github/stage.ts";
import { converses } from "../support/issue-answers.ts";
import { objection, understands } from "../support/scripted-model.ts";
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
  model.next(objection({ path: "a.ts", quote: "two" }));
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
  const { greenPull, run, model } = await aStory(stage);
  model.comments.always(understands({ "Must fix": "change", "All checks passed": "withdraws" }));
  const pull = await greenPull();
  await pull.comment("Must fix: the width overflows.", "linter[bot]");
  await pull.comment("All checks passed.", "coverage[bot]");
  await run();
  expect(await pull.view()).toMatchObject({ state: "open" });
  await pull.comment("/reeve approve");
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test("an issue that was idle at first sight stays asleep when it moves, until a maintainer opts it in", async () => {
  const own = await startGitHubStage();
  onTestFinished(() => own.stop());
  const { repository, run, model, wait } = await aStory(own);
  model.always(converses);
  const issue = await repository.openIssue({});
  wait(25 * 60);
  own.fake.world.clock.advance(25 * 3600_000);
  await run();
  await issue.comment("Any news?");
  await run();
  expect((await issue.view()).reeveComments).toHaveLength(0);
  await issue.comment("/reeve triage", "maintainer");
  await run();
  expect((await issue.view()).reeveComments).toHaveLength(1);
});

test("on the creator's own token, Reeve answers them and never itself", async () => {
  const { repository, run, model } = await aStory(stage);
  model.always(converses);
  const issue = await repository.openIssue({ by: "reeve" });
  await run();
  await issue.comment("Version 2.");
  await run();
  await run();
  expect([model.requests.length, model.issueReplies.requests.length]).toEqual([3, 1]);
  expect((await issue.view()).reeveComments.filter((body) => body.startsWith("<!--"))).toHaveLength(2);
});

test("a poll of unchanged issues is conditional, and reads none of them", async () => {
  const { repository, command, model, tap } = await aStory(stage);
  model.always(converses);
  await repository.openIssue({});
  const stop = new AbortController();
  const watching = command(["run", repository.slug, "--watch"], {
    sleep: () => setTimeout(20),
    stopSignal: () => stop.signal,
  });
  const newest = () => tap.requests.slice(-30).map(({ status }) => status ?? 304);
  await expect.poll(newest, { timeout: 30_000 }).toEqual(Array(30).fill(304));
  stop.abort();
  await watching;
});

test("a lost store is no way to a second opinion", async () => {
  const { greenPull, run, model, loseStore } = await aStory(stage);
  const pull = await greenPull();
  model.next(objection());
  await run();
  loseStore();
  await run();
  expect(await pull.view()).toMatchObject({
    state: "open",
    reeveComments: [expect.stringContaining("record is lost")],
  });
  await pull.comment("/reeve acknowledge");
  await run();
  expect(await pull.view()).toMatchObject({ state: "open" });
  await pull.comment("/reeve approve");
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});
