import { afterAll, beforeAll, expect, test } from "vitest";
import { withSharedWiring } from "../../src/cli/wiring.ts";
import { ServiceError } from "../../src/domain/errors.ts";
import { settlePull } from "../../src/reconcile/pull/item.ts";
import { takeTurn } from "../../src/reconcile/pull/merge-turns.ts";
import { Steward } from "../../src/reconcile/steward.ts";
import { openSqliteStore } from "../../src/store/sqlite.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { aStory } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

test.each([
  ["before its first write", async () => true, { verdict: undefined, labels: [], reeveComments: [] }],
  ["after its comment", async (pull) => (await pull.view()).reeveComments.length > 0, {}],
])("a worker that loses its lease %s leaves the rest to the next", async (_name, isLost, untouched) => {
  const { greenPull, repository, env, cwd, run } = await aStory(stage);
  const pull = await greenPull();
  const host = { env, cwd, now: () => new Date(), stderr: { write() {} } };
  const forge = await repository.forge();
  const confirmLease = async () => {
    if (await isLost(pull)) throw new ServiceError({ message: "Lost.", transient: true });
  };

  const look = withSharedWiring(host, {}, async (wire) =>
    settlePull(await Steward.open({ ...wire(forge), confirmLease }), pull.number),
  );
  await expect(look).rejects.toThrow("Lost.");
  expect(await pull.view()).toMatchObject({ state: "open", ...untouched });
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test("a run that is cut off as its merge lands does not hold up the next merge", async () => {
  const { greenPull, run, env, repository } = await aStory(stage);
  const first = await greenPull();
  await first.setCheck("ci", "pending");
  await run();
  const wiring = {
    store: openSqliteStore(env.REEVE_STORE),
    forge: { ...(await repository.forge()), host: new URL(env.GITHUB_API_URL).host },
    now: () => new Date(),
  };
  await takeTurn(wiring, { number: first.number, base: "develop" }, { maxPerDay: 50, finished: [] });
  await wiring.store.close();
  await first.merge();

  const second = await greenPull({ files: { "src/other.ts": "other();\n" } });
  await run();
  expect(await second.view()).toMatchObject({ state: "merged" });
});
