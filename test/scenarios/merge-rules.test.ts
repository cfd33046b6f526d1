import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import Database from "libsql";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { aDashboard, aWatchedStory } from "../support/dashboard.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { aStory, POLICY, saying } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

const RULES = `mode: autonomous
merge:
  rules:
    - name: code needs a person
      unless: { onlyPaths: ["docs/**"] }
      require: { approvals: 1, checks: [migrate] }
`;

test("a rule that comes after the review holds by its name, until all of it is met", async () => {
  const { repository, greenPull, run, command, model } = await aStory(stage, { [POLICY]: "mode: assist\n" });
  const pull = await greenPull();
  const target = `${repository.slug}#${pull.number}`;
  await run();
  const calls = model.requests.length;
  await repository.commit("main", { [POLICY]: `${RULES}  upToDate: false\n` });
  await run();
  const needs = "The rule “code needs a person” needs 1 approval";
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying(needs) });
  expect((await command(["status", target])).stdout).toContain(needs);
  expect((await command(["explain", target])).stdout).toMatch(/wait +code needs a person\n/);
  expect(model.requests).toHaveLength(calls);

  await pull.comment("/reeve approve");
  await pull.setCheck("migrate", "pending");
  await run();
  expect(await pull.view()).toMatchObject({
    state: "open",
    reeveComments: saying("needs the check migrate"),
  });
  await pull.setCheck("migrate", "success");
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test("a freeze lets the review go on, and a replay shows what it and each rule would have changed", async () => {
  const day = (ahead: number) => new Date(Date.now() + ahead * 86_400_000).toISOString().slice(0, 10);
  const freeze = `  freeze: [{ from: ${day(-1)}, to: ${day(1)} }]\n`;
  const story = await aStory(stage, { [POLICY]: `mode: autonomous\nmerge:\n${freeze}` });
  const { repository, greenPull, run, command, wait } = story;
  const pull = await greenPull();
  await run();
  expect(await pull.view()).toMatchObject({
    state: "open",
    reeveComments: saying("Merges are frozen until"),
  });
  wait(3 * 24 * 60);
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });

  const replay = async (...flags: string[]) =>
    (await command(["replay", repository.slug, "--yes", ...flags])).stdout;
  expect(await replay()).toContain(`freeze: holds 1, and alone keeps 1 from merging (#${pull.number})`);
  await replay("--html", "report.html");
  expect(readFileSync(join(story.cwd, "report.html"), "utf8")).toContain("<li>freeze: holds 1");
  await repository.commit("main", {
    [POLICY]: `${RULES}    - { name: data, when: { anyPath: db/** }, require: { approvals: 2 } }\n`,
  });
  expect(JSON.parse(await replay("--json")).summary.rules).toEqual([
    { name: "rule: code needs a person", held: 1, changed: [String(pull.number)], unknown: 0 },
    { name: "rule: data", held: 0, changed: [], unknown: 0 },
  ]);
});

test("a freeze that begins after the last look stops the merge, and a watcher wakes at its end", async () => {
  const start = Math.ceil(Date.now() / 60_000) * 60_000;
  const moment = (at: number) => new Date(at).toISOString().slice(0, 16);
  const freeze = `{ from: ${moment(start)}, to: ${moment(start + 120_000)} }`;
  const story = await aStory(stage, { [POLICY]: `mode: autonomous\nmerge: { freeze: [${freeze}] }\n` });
  const { repository, command } = story;
  const pull = await story.greenPull();
  const { store } = aDashboard(story.env.REEVE_STORE);
  let time = start - 1_000;
  // The merge lock is taken between the last look and the merge.
  const database = new Database(story.env.REEVE_STORE);
  onTestFinished(() => void database.close());
  await store.list("");
  const hasLock = () =>
    database.prepare("select 1 from documents where key like '%/merges'").all().length > 0;
  const now = () => new Date(hasLock() ? Math.max(time, start) : time);
  const stop = new AbortController();
  const watching = command(["run", repository.slug, "--watch"], {
    now,
    sleep: () => setTimeout(50),
    stopSignal: () => stop.signal,
  });
  onTestFinished(async () => {
    stop.abort();
    await watching;
  });
  const frozen = { state: "open", reeveComments: saying("Merges are frozen until") };
  await expect.poll(() => pull.view(), { timeout: 30_000 }).toMatchObject(frozen);
  time = start + 120_000;
  await expect.poll(() => pull.view(), { timeout: 30_000 }).toMatchObject({ state: "merged" });
});

test("a team's approval lets it board a train, and a rule that comes to apply takes it off", async () => {
  const rules = `[{ name: data, when: { title: table }, require: { from: "@acme/data" } }]`;
  const story = await aWatchedStory(stage, `mode: autonomous\nmerge: { train: {}, rules: ${rules} }`);
  const { repository, run, read, pageOf } = story;
  const { world } = stage.fake;
  world.teams.set("acme/data", [world.user("maintainer")]);
  const { branches } = await repository.forge();
  const pull = await story.greenPull();
  const passTrains = async () => {
    await run();
    for (const train of await branches.list("reeve/train-"))
      await repository.setCheck(train, "ci", "success");
  };
  await passTrains();
  expect(await branches.list("reeve/train-")).toHaveLength(1);
  await pull.edit({ title: "Fix the width of the table" });
  await run();
  expect((await pull.view()).state).toBe("open");
  expect(await read(pageOf("pulls", pull))).toContain(
    "The rule “data” needs 1 approval of this commit from acme/data",
  );

  await pull.review("approve", "maintainer");
  await passTrains();
  await run();
  expect((await pull.view()).state).toBe("merged");
});
