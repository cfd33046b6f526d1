import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { spawnReeve } from "../support/cli.ts";
import { startGiteaStage } from "../support/gitea/stage.ts";
import { until } from "../support/gitea/until.ts";
import { approval } from "../support/scripted-model.ts";
import { WEBHOOK_SECRET } from "../support/serve.ts";
import { A_FIX, aStory, POLICY } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGiteaStage();
});
afterAll(() => stage?.stop());

test("a push, a retarget, an ending and a reopening each put a pull request first among the recent", async () => {
  const repository = await stage.createRepository();
  const { pulls } = await repository.forge();
  const [a, b] = [
    await repository.openPull({ files: { a: "a\n" } }),
    await repository.openPull({ files: { b: "b\n" } }),
  ];
  const firstAfter = async (act) => {
    // Gitea counts in whole seconds.
    await sleep(1000);
    await act();
    return (await pulls.recentlyUpdated())[0];
  };
  expect(await firstAfter(() => a.rebase({ a: "c\n" }))).toMatchObject({
    open: { head: (await a.view()).head },
  });
  expect(await firstAfter(() => b.close())).toMatchObject({ number: b.number, open: undefined });
  expect(await firstAfter(() => a.edit({ base: "main" }))).toMatchObject({ open: { base: "main" } });
  expect(await firstAfter(() => b.reopen())).toMatchObject({ open: { number: b.number } });
  expect(await firstAfter(() => a.push({ a: "d\n" }))).toMatchObject({
    open: { head: (await a.view()).head },
  });
});

test("Gitea's webhooks take a pull request from opened to merged, and SIGTERM ends the server", async () => {
  const { repository, model, env, cwd } = await aStory(stage, {
    [POLICY]: "mode: autonomous\nreview:\n  quietSeconds: 0\n",
  });
  // With no repository listed and no second poll, only a delivery can tell it of anything.
  const { child, ended } = spawnReeve(["serve", "--port", "0", "--interval", "86400"], {
    cwd,
    env: { ...env, REEVE_WEBHOOK_SECRET: WEBHOOK_SECRET },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  let log = "";
  child.stdout.on("data", (chunk) => {
    log += chunk;
  });
  await until("it listens", () => log.includes("\n"));
  await stage.cast.maintainer.call("POST", `/repos/${repository.slug}/hooks`, {
    type: "gitea",
    active: true,
    events: ["pull_request", "issues", "status"],
    config: { url: `${JSON.parse(log).url}/webhook`, content_type: "json", secret: WEBHOOK_SECRET },
  });

  const pull = await repository.openPull({ files: A_FIX, title: "Fix the width" });
  await until("it is approved", async () => (await pull.view()).verdict?.state === "success");
  expect((await pull.view()).state).toBe("open");
  await pull.setCheck("ci", "success");
  await until("it is merged", async () => (await pull.view()).state === "merged");

  child.kill("SIGTERM");
  expect((await ended).code).toBe(0);
  expect((await pull.view()).reeveComments).toHaveLength(1);
  expect(model.reviews).toHaveLength(1);
  expect(await repository.read("develop", "src/widget.ts")).toBe(A_FIX["src/widget.ts"]);
  for (const secret of [WEBHOOK_SECRET, stage.cast.reeve.token]) expect(log).not.toContain(secret);
});

test("two processes on one SQLite file make one review and one commit for each pull request", async () => {
  const { repository, greenPull, model, env, cwd, run } = await aStory(stage, {
    [POLICY]: "mode: autonomous\nmerge: {upToDate: false}\n",
  });
  const pulls = [];
  for (const name of ["a", "b", "c"])
    pulls.push(await greenPull({ files: { [`src/${name}.ts`]: `${name}();\n` } }));
  const forge = await repository.forge();
  const before = await forge.files.commits("develop", 50);

  // No review is answered until both processes are at work.
  model.always(() => until("both ask", () => model.reviews.length >= 2).then(() => approval()));
  const runs = [1, 2].map(() => spawnReeve(["run", repository.slug], { cwd, env }));
  onTestFinished(() => {
    for (const { child } of runs) child.kill("SIGKILL");
  });
  for (const { ended } of runs) expect(await ended).toMatchObject({ code: 0 });
  // After a merge, Gitea checks the others for conflicts again, and a pass does not wait for that.
  await until("all are merged", async () => {
    if ((await forge.pulls.listOpen()).length === 0) return true;
    await run();
    return false;
  });

  expect([(await forge.files.commits("develop", 50)).length - before.length, model.reviews.length]).toEqual([
    3, 3,
  ]);
  for (const pull of pulls) expect((await pull.view()).reeveComments).toHaveLength(1);
});
