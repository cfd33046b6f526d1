import { expect, onTestFinished, test } from "vitest";
import { modelsFromEnv } from "../../src/model/from-env.ts";
import { additionsFrom } from "../../src/policy/environment.ts";
import { lookAt, pullsAt } from "../../src/reconcile/look.ts";
import { pullRecord } from "../../src/reconcile/pull/record.ts";
import { Steward } from "../../src/reconcile/steward.ts";
import { storeFromEnv } from "../../src/store/from-env.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { A_FIX, aStory } from "../support/story.ts";

const MONTH = 30 * 86_400_000;

async function aSteward() {
  const stage = await startGitHubStage();
  const { repository, env, cwd } = await aStory(stage);
  const store = await storeFromEnv(env, cwd);
  onTestFinished(async () => void (await Promise.all([stage.stop(), store.close()])));
  const steward = await Steward.open({
    forge: await repository.forge(),
    store,
    models: modelsFromEnv(env),
    issueModel: undefined,
    mask: async (text) => text,
    now: () => new Date(),
    policyOverride: undefined,
    additions: additionsFrom({}),
    isWatching: false,
    dryRun: false,
  });
  const look = ({ number }: { number: number }) => lookAt(steward, { kind: "pull", number });
  return { steward, look, repository, fake: stage.fake };
}

test("what is dormant, missing or ended unseen gets no write", async () => {
  const { steward, look, repository, fake } = await aSteward();
  fake.world.clock.advance(-MONTH);
  const [old, issue] = [await repository.openPull({ files: A_FIX }), await repository.openIssue()];
  fake.world.clock.advance(MONTH);
  const closed = await repository.openPull({ files: { "b.ts": "f();\n" } });
  await closed.close();

  expect(await look(old)).toMatchObject({ result: "left-alone" });
  expect([await look(closed), await look({ number: 99 })]).toEqual([undefined, undefined]);
  for (const number of [issue.number, 99])
    expect(await lookAt(steward, { kind: "issue", number })).toBeUndefined();
  expect(fake.requests.filter(({ isWrite }) => isWrite)).toEqual([]);
});

test("a look leaves other pull requests alone, and counts an ending once", async () => {
  const { steward, look, repository } = await aSteward();
  const [pull, other] = [
    await repository.openPull({ files: A_FIX }),
    await repository.openPull({ files: { b: "b\n" } }),
  ];
  await look(pull);
  await pull.merge();
  expect(await look(pull)).toMatchObject({ result: "settled" });
  expect((await pullRecord(steward.wiring, pull.number).load()).value.outcome).toBeDefined();
  expect(await look(pull)).toBeUndefined();
  expect(await other.view()).toMatchObject({ reeveComments: [], verdict: undefined });
});

test("pull requests that share a head are found by it, and settled together", async () => {
  const { steward, look, repository } = await aSteward();
  const pull = await repository.openPull({ files: A_FIX, title: "Fix the width" });
  const twin = await pull.twin("main");
  expect(await pullsAt(steward, (await pull.view()).head)).toEqual([pull.number, twin.number]);
  expect(await pullsAt(steward, "0".repeat(40))).toEqual([]);
  await look(pull);
  for (const one of [pull, twin])
    expect(await one.view()).toMatchObject({
      reeveComments: [expect.any(String)],
      verdict: { state: "success" },
    });
});
