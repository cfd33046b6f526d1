import { expect, onTestFinished, test, vi } from "vitest";
import { modelsFromEnv } from "../../src/adapters/model/from-env.ts";
import { storeFromEnv } from "../../src/adapters/store/from-env.ts";
import { HANDLERS } from "../../src/app/handlers.ts";
import { loadSetup } from "../../src/app/repository-setup.ts";
import { lookAt } from "../../src/engine/handler.ts";
import { RepoContext } from "../../src/engine/repo-context.ts";
import { additionsFrom } from "../../src/policy/environment.ts";
import { pullsAt } from "../../src/pulls/handler.ts";
import { openPullsOf } from "../../src/pulls/open-pulls.ts";
import { pullRecord } from "../../src/pulls/record.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { converses } from "../support/issue-answers.ts";
import { approval } from "../support/scripted-model.ts";
import { A_FIX, aStory, POLICY } from "../support/story.ts";

const MONTH = 30 * 86_400_000;

async function lookUp(repo: RepoContext, kind: "pull" | "issue", number: number) {
  const candidate = await HANDLERS[kind].candidate(repo, number);
  return candidate && lookAt(HANDLERS[kind], repo, candidate);
}

async function aRepository(as: "token" | "app" = "token") {
  const stage = await startGitHubStage({ as });
  const { repository, env, cwd, model, greenPull } = await aStory(stage);
  const store = await storeFromEnv(env, cwd);
  onTestFinished(async () => void (await Promise.all([stage.stop(), store.close()])));
  const repo = await RepoContext.open({
    forge: await repository.forge(),
    store,
    models: modelsFromEnv(env),
    issueModel: undefined,
    mask: async (text) => text,
    now: () => new Date(),
    loadSetup,
    policyOverride: undefined,
    additions: additionsFrom({}),
    isWatching: false,
    dryRun: false,
  });
  const look = ({ number }: { number: number }) => lookUp(repo, "pull", number);
  /** Opens others until there are that many, and lets Reeve see them. */
  async function crowdTo(count: number) {
    while (repository.record.pulls.length < count)
      await repository.openPull({ files: { [`other-${repository.record.pulls.length}`]: "f();\n" } });
    await openPullsOf(repo).list();
    await openPullsOf(repo).catchUp();
  }
  return { repo, look, repository, model, greenPull, crowdTo, fake: stage.fake };
}

test("what is dormant, missing or ended before Reeve came gets no write", async () => {
  const { repo, look, repository, fake } = await aRepository();
  fake.world.clock.advance(-MONTH);
  const [old, issue] = [await repository.openPull({ files: A_FIX }), await repository.openIssue()];
  const closed = await repository.openPull({ files: { "b.ts": "f();\n" } });
  await closed.close();
  fake.world.clock.advance(MONTH);

  expect(await look(old)).toMatchObject({ result: "left-alone" });
  expect([await look(closed), await look({ number: 99 })]).toEqual([undefined, undefined]);
  for (const number of [issue.number, 99]) expect(await lookUp(repo, "issue", number)).toBeUndefined();
  expect(fake.requests.filter(({ isWrite }) => isWrite)).toEqual([]);
});

test.each([
  ["is answered once that is mended", [], 1],
  ["is dormant if issues were then turned off for a while", ["issues: {enabled: false}"], 0],
])("an issue from the days of a broken first policy %s", async (_name, between, replies) => {
  const stage = await startGitHubStage();
  onTestFinished(() => stage.stop());
  const { repository, model, command, wait } = await aStory(stage, { [POLICY]: "mdoe: assist" });
  model.always(converses);
  const run = () => command(["run", repository.slug]);
  await run();
  const issue = await repository.openIssue();
  wait(3 * 24 * 60);
  for (const policy of [...between, "mode: assist"]) {
    await repository.commit("main", { [POLICY]: policy });
    await run();
  }
  expect((await issue.view()).reeveComments).toHaveLength(replies);
});

test("a look leaves other pull requests alone, and counts an ending once", async () => {
  const { repo, look, repository } = await aRepository();
  const [pull, other] = [
    await repository.openPull({ files: A_FIX }),
    await repository.openPull({ files: { b: "b\n" } }),
  ];
  await look(pull);
  await pull.merge();
  expect(await look(pull)).toMatchObject({ result: "settled" });
  expect((await pullRecord(repo.wiring, pull.number).load()).value.outcome).toBeDefined();
  expect(await look(pull)).toBeUndefined();
  expect(await other.view()).toMatchObject({ reeveComments: [], verdict: undefined });
});

test("pull requests that share a head are found by it", async () => {
  const { repo, repository } = await aRepository();
  const pull = await repository.openPull({ files: A_FIX, title: "Fix the width" });
  const second = await pull.withSameHead("main");
  expect(await pullsAt(repo, (await pull.view()).head)).toEqual([pull.number, second.number]);
  expect(await pullsAt(repo, "0".repeat(40))).toEqual([]);
});

test("a look, and a search by commit, cost the same among 60 open pull requests as among 240", async () => {
  const { repo, look, repository, crowdTo, fake } = await aRepository();
  const [gets, lists] = [vi.spyOn(repo.wiring.store, "get"), vi.spyOn(repo.wiring.store, "list")];
  const counts = () => [fake.requests.length, gets.mock.calls.length, lists.mock.calls.length];
  const costAmong = async (count: number) => {
    await crowdTo(count);
    const pull = await repository.openPull({ files: { [`src/${count}.ts`]: "f();\n" } });
    await look(pull);
    const before = counts();
    await look(pull);
    await pullsAt(repo, "0".repeat(40));
    return counts().map((now, index) => now - before[index]);
  };
  expect(await costAmong(60)).toEqual(await costAmong(240));
});

test.each([0, 60])(
  "among %i others, one with the same head that comes during the review holds the check",
  async (others) => {
    const { repo, model, greenPull, crowdTo } = await aRepository();
    await crowdTo(others);
    const pull = await greenPull({ by: "writer" });
    model.next(() => pull.withSameHead("main").then(() => approval()));
    await lookUp(repo, "pull", pull.number);
    expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "pending" } });
  },
);

test.each([0, 60])(
  "among %i others, one with the same head that comes after the check holds the merge",
  async (others) => {
    const { repo, greenPull, crowdTo, fake } = await aRepository();
    await crowdTo(others);
    const pull = await greenPull();
    fake.intercept("issues/create-comment", (proceed) => pull.withSameHead("main").then(proceed));
    await lookUp(repo, "pull", pull.number);
    expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "pending" } });
  },
);

test("pull requests with one head wake each other while there is news, and then no more", async () => {
  const { repo, repository } = await aRepository();
  const pull = await repository.openPull({ files: A_FIX, title: "Fix the width" });
  const second = await pull.withSameHead("main");
  const queue = [pull.number];
  for (const number of queue) {
    const followUps = HANDLERS.pull.followUps(repo, await lookUp(repo, "pull", number), number);
    if (queue.length < 10) queue.push(...followUps.map((item) => item.number));
  }
  expect(queue.slice(0, 3)).toEqual([pull.number, second.number, pull.number]);
  expect(queue.length).toBeLessThan(6);
  for (const one of [pull, second])
    expect(await one.view()).toMatchObject({
      reeveComments: [expect.any(String)],
      verdict: { state: "success" },
    });
});

test("a merge group's commit leads to the pull request that Reeve queued, and to no other", async () => {
  const { repo, look, repository, greenPull } = await aRepository("app");
  await repository.protect("develop", { queue: true, checks: ["Agent Review Verdict"] });
  const pulls = [await greenPull(), await greenPull({ files: { "src/b.ts": "f();\n" } })];
  for (const pull of pulls) await look(pull);
  const groupOf = async ({ number }: { number: number }) =>
    String((await repo.wiring.forge.pulls.snapshot(number)).queue.entry?.groupCommit);
  expect(await pullsAt(repo, await groupOf(pulls[0]))).toEqual([pulls[0].number]);
  expect(await pullsAt(repo, "0".repeat(40))).toEqual([]);
});
