import { expect, onTestFinished, test } from "vitest";
import { modelsFromEnv } from "../../src/adapters/model/from-env.ts";
import { storeFromEnv } from "../../src/adapters/store/from-env.ts";
import { HANDLERS } from "../../src/app/handlers.ts";
import { loadSetup } from "../../src/app/repository-setup.ts";
import { ServiceError, UsageError } from "../../src/domain/errors.ts";
import { withLease } from "../../src/engine/lease.ts";
import { RateLimits } from "../../src/engine/rate-limits.ts";
import { RepoContext } from "../../src/engine/repo-context.ts";
import { Scheduler } from "../../src/engine/scheduler.ts";
import { additionsFrom } from "../../src/policy/environment.ts";
import { releaseLock, takeLock } from "../../src/pulls/merge.ts";
import { pullRecord } from "../../src/pulls/record.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { approval } from "../support/scripted-model.ts";
import { aStory } from "../support/story.ts";

const REPOSITORY = { site: "https://forge.example", owner: "acme", name: "widgets" };
const OUTAGE = new ServiceError({ message: "The forge is down.", transient: true });

async function aScheduler() {
  const stage = await startGitHubStage();
  const story = await aStory(stage);
  const store = await storeFromEnv(story.env, story.cwd);
  onTestFinished(async () => void (await Promise.all([stage.stop(), store.close()])));
  const world = { minutes: 0, fault: undefined as Error | undefined };
  const now = () => new Date(Date.now() + world.minutes * 60_000);
  const wire = async () => {
    if (world.fault) throw world.fault;
    const [forge, models] = [await story.repository.forge(), modelsFromEnv(story.env)];
    return { forge, store, models, now, loadSetup, mask: async (text) => text, additions: additionsFrom({}) };
  };
  const scheduler = new Scheduler({
    handlers: HANDLERS,
    wire,
    now,
    queue: { add: async () => {} },
    limits: new RateLimits(now),
    isServer: true,
    onOpened() {},
  });
  /** In how many seconds the job asks to be done again. */
  const run = async (subject) => {
    const { againInMs } = await scheduler.run({ repository: REPOSITORY, subject });
    return againInMs && Math.round(againInMs / 1000);
  };
  return { ...story, stage, store, world, wire, scheduler, run };
}
const [SWEEP, pullJob] = [{ kind: "sweep" }, ({ number }) => ({ kind: "pull", number })];

test("a failing job waits twice as long each time, up to 15 minutes, and a success clears the count", async () => {
  const { run, world, scheduler } = await aScheduler();
  world.fault = OUTAGE;
  const waits = [];
  for (let failure = 0; failure < 8; failure++) waits.push(await run(SWEEP));
  expect(waits).toEqual([20, 40, 80, 160, 320, 640, 900, 900]);
  expect(await run(pullJob({ number: 1 }))).toBe(20);

  world.fault = undefined;
  expect(await run(SWEEP)).toBeUndefined();
  scheduler.keepOnly([]);
  world.fault = OUTAGE;
  expect(await run(SWEEP)).toBe(20);
});

test("failures of a job that another replica has since finished are forgotten", async () => {
  const { run, world, scheduler } = await aScheduler();
  world.fault = OUTAGE;
  expect([await run(SWEEP), await run(SWEEP)]).toEqual([20, 40]);
  world.minutes += 120;
  scheduler.keepOnly([REPOSITORY]);
  expect(await run(SWEEP)).toBe(20);
});

test("a job for a repository that cannot be opened by waiting is dropped", async () => {
  const { run, world } = await aScheduler();
  world.fault = new UsageError({ place: "acme/widgets", problem: "there is none", cure: "Check the name." });
  expect(await run(SWEEP)).toBeUndefined();
});

test("a merge that meets another's turn is tried again after a second", async () => {
  const { run, wire, greenPull } = await aScheduler();
  const [pull, wiring] = [await greenPull(), await wire()];
  const turn = await takeLock(wiring, { number: 99, base: "develop" }, { maxPerDay: 10, released: [] });
  expect([await run(pullJob(pull)), await run(pullJob(pull))]).toEqual([1, 2]);
  await releaseLock(wiring, turn, false);
  expect(await run(pullJob(pull))).toBeUndefined();
  expect((await pull.view()).state).toBe("merged");
});

test.each([
  ["within an hour", ({ world }) => Object.assign(world, { minutes: 61 })],
  ["at once, if a delivery tells of it", ({ scheduler }) => scheduler.reopen(REPOSITORY)],
])("a name that passes to another repository is noticed %s", async (_name, notice) => {
  const story = await aScheduler();
  await story.run(SWEEP);
  story.repository.record.id = 4242;
  notice(story);
  await story.run(SWEEP);
  const { entries } = await story.store.list("");
  expect(entries.map(({ key }) => key)).toContainEqual(expect.stringMatching(/\/4242\/repository$/));
});

test("a permission that one job read before another's refresh is not served after it", async () => {
  const wiring = await (await aScheduler()).wire();
  const answers = [];
  const people = { permission: () => new Promise((resolve) => answers.push(resolve)) };
  const repo = await RepoContext.open({ ...wiring, forge: { ...wiring.forge, people } });
  const account = { id: "7", login: "writer", isBot: false };
  const slow = repo.permission(account);
  await repo.refresh();
  answers[0]("write");
  await slow;
  const fresh = repo.permission(account);
  answers[1]?.("read");
  expect(await fresh).toBe("read");
});

test("an item that another run holds is tried again after a second", async () => {
  const { run, wire, greenPull } = await aScheduler();
  const [pull, wiring] = [await greenPull(), await wire()];
  const delays = await withLease(wiring, pullRecord(wiring, pull.number).key, async () => [
    await run(pullJob(pull)),
    await run(pullJob(pull)),
  ]);
  expect([delays, (await pull.view()).reeveComments]).toEqual([[1, 2], []]);
  await run(pullJob(pull));
  expect((await pull.view()).state).toBe("merged");
});

test("a pause ends a single pass, however many items wait", async () => {
  const requestsAfterPause = async (waiting: number) => {
    const { greenPull, model, command, repository, tap } = await aScheduler();
    for (let pull = 0; pull <= waiting; pull++) await greenPull({ files: { [`${pull}.ts`]: "f();\n" } });
    model.next(async () => {
      await command(["pause", repository.slug]);
      tap.requests.length = 0;
      return approval();
    });
    expect((await command(["run", repository.slug])).stderr).toContain("is paused");
    return tap.requests.length;
  };
  expect(await requestsAfterPause(4)).toBe(await requestsAfterPause(0));
});
