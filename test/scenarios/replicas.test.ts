import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openSqliteStore } from "../../src/adapters/store/sqlite.ts";
import { takeLock } from "../../src/pulls/merge.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { approval } from "../support/scripted-model.ts";
import { aStory } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

const isMerge = ({ isWrite, path }) => isWrite && path.endsWith("/merge");

/** Starts a run, and keeps it waiting for its review until `finish` is called. */
async function aRunAtWork(story, ...flags: string[]) {
  let answer = () => {};
  let ended;
  let onSleep = async () => {};
  await new Promise<void>((asked) => {
    story.model.next(
      () =>
        new Promise((resolve) => {
          answer = () => resolve(approval());
          asked();
        }),
    );
    ended = story.command(["run", story.repository.slug, ...flags], { sleep: () => onSleep() });
  });
  return async (sleep = onSleep) => {
    onSleep = sleep;
    answer();
    expect(await ended).toMatchObject({ code: 0 });
  };
}

test("a pass skips the item that another run holds, says so, and does the rest", async () => {
  const story = await aStory(stage, {});
  const [held, other] = [await story.greenPull(), await story.greenPull({ files: { "b.ts": "two\n" } })];
  const finish = await aRunAtWork(story);
  const lines = (await story.run(0, "--json")).stdout.trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { number: other.number, result: "settled", decision: "approve" },
    { number: held.number, result: "busy", reason: "Another run of Reeve is working on it." },
  ]);
  expect((await story.run()).stdout).toContain("skipped: Another run");
  await finish();
  expect(story.model.reviews).toHaveLength(2);
});

test.each([
  ["run", (slug) => ["run", slug]],
  ["review --post", (slug, number) => ["review", `${slug}#${number}`, "--post"]],
])(
  "`%s` takes the item up once the other run lets go, and pays for no second review",
  async (_name, args) => {
    const story = await aStory(stage, {});
    const pull = await story.greenPull();
    const finish = await aRunAtWork(story);
    const { code, stdout } = await story.command(args(story.repository.slug, pull.number), {
      sleep: () => finish(),
    });
    expect([code, stdout, story.model.reviews.length]).toEqual([0, expect.stringContaining("APPROVE"), 1]);
  },
);

test("a watcher looks again at an item that was held, though the listing has not changed", async () => {
  const story = await aStory(stage, {});
  await story.greenPull();
  const finish = await aRunAtWork(story);
  const stop = new AbortController();
  let [pauses, printed] = [0, ""];
  // By the third poll, no sweep finds the item due any more.
  const sleep = async () => {
    await setTimeout(300);
    if (++pauses === 3) await finish();
    if (printed.includes("APPROVE")) stop.abort();
  };
  const stdout = {
    write(text) {
      printed += text;
    },
  };
  await story.command(["run", story.repository.slug, "--watch"], {
    sleep,
    stdout,
    stopSignal: () => stop.signal,
  });
  expect(printed).toMatch(/APPROVE/);
  expect(printed).not.toMatch(/skipped/);
});

test("a dry run neither keeps a live run waiting nor waits for one", async () => {
  const story = await aStory(stage);
  const pull = await story.greenPull();
  const finishDry = await aRunAtWork(story, "--dry-run");
  const finishLive = await aRunAtWork(story);
  expect((await story.run(0, "--dry-run")).stdout).toContain("APPROVE");
  await finishLive();
  expect(await pull.view()).toMatchObject({ state: "merged" });
  await finishDry();
});

test("a run that stands still until another has had the item writes nothing more", async () => {
  const story = await aStory(stage);
  const pull = await story.greenPull();
  await pull.setCheck("ci", "pending");
  const finish = await aRunAtWork(story);
  story.wait(1);
  await story.run();
  await pull.setCheck("ci", "success");
  story.tap.requests.length = 0;
  const writes = [];
  const sleep = async () => void writes.push(story.tap.writes().length);
  await finish(sleep);
  expect(writes).toEqual([0]);
});

test("a merge whose answer is lost is not sent again while it may still land", async () => {
  const { greenPull, run, tap, wait } = await aStory(stage);
  const pull = await greenPull();
  tap.before = async (request) => (isMerge(request) ? { status: 504, message: "Timed out" } : undefined);
  await run(3);
  tap.before = async () => undefined;
  const sent = tap.requests.filter(isMerge).length;
  await run();
  expect(tap.requests.filter(isMerge)).toHaveLength(sent);
  wait(3);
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
  await takeLock(wiring, { number: first.number, base: "develop" }, { maxPerDay: 50, released: [] });
  await wiring.store.close();
  await first.merge();

  const second = await greenPull({ files: { "src/other.ts": "other();\n" } });
  await run();
  expect(await second.view()).toMatchObject({ state: "merged" });
});
