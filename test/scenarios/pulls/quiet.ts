import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { approval, objection } from "../../support/scripted-model.ts";
import { A_FIX, AUTONOMOUS, POLICY, saying, type Tell } from "../../support/story.ts";

const PATIENTLY = { timeout: 40_000 };
const WEEK = 7 * 24 * 60;

export function quietStories(tell: Tell) {
  test("a pass in which nothing changed makes no model call and no write", async () => {
    const { greenPull, run, model, tap, wait } = await tell({ [POLICY]: "abilities:\n  approve: true\n" });
    await (await greenPull()).withSameHead("main");
    await greenPull({ files: { "src/a.ts": "a();\n" } });
    await greenPull({ by: "stranger", files: { "src/b.ts": "b();\n" } });
    await greenPull({ draft: true, files: { "src/c.ts": "c();\n" } });
    model.next(approval(), approval(), objection());
    await run();
    const before = [tap.writes().length, model.requests.length];
    wait(WEEK);
    await run();
    expect([tap.writes().length, model.requests.length]).toEqual(before);
  });
}

/** The forge contract covers all that these ask of a forge, so they are told on the fake only. */
export function forgeNeutralQuiet(tell: Tell) {
  test("labels follow the change, and one that a person took off stays off", async () => {
    const { greenPull, run } = await tell({});
    const pull = await greenPull();
    await run();
    await pull.removeLabel("tests");
    await pull.push({ "src/more.ts": "more();\n".repeat(20) });
    await run();
    expect((await pull.view()).labels.toSorted()).toEqual(["category:bugfix", "size:S"]);
  });

  test.each([
    ["shadow mode", { [POLICY]: "mode: shadow\n" }, []],
    ["a dry run", AUTONOMOUS, ["--dry-run"]],
  ])("%s asks the model once and sends nothing", async (_name, files, flags) => {
    const { greenPull, run, model, tap } = await tell(files);
    await greenPull();
    expect((await run(0, ...flags)).stdout).toMatch(/merge \w{7} \(squash\) \(not sent\)/);
    await run(0, ...flags);
    expect(tap.writes()).toEqual([]);
    expect(model.reviews).toHaveLength(1);
  });

  test("a policy that breaks in shadow mode stays silent on the forge", async () => {
    const { greenPull, run, repository, tap } = await tell({ [POLICY]: "mode: shadow\n" });
    await greenPull();
    await run();
    await repository.commit("main", { [POLICY]: "mode: shadow\nlables: {}\n" });
    await run(2);
    expect(tap.writes()).toEqual([]);
  });

  test("what had been idle for over a week when Reeve came is left alone", async () => {
    const { greenPull, run, model, tap, wait } = await tell();
    await greenPull();
    wait(WEEK + 24 * 60);
    expect((await run()).stdout).toContain("Left alone until it moves");
    expect([tap.writes(), model.requests]).toEqual([[], []]);
  });

  test("a watch leaves a settled pull request unread, and sees a check finish", async () => {
    const { repository, command, tap, wait } = await tell();
    const pull = await repository.openPull({ files: A_FIX });
    await pull.setCheck("ci", "pending");
    const stop = new AbortController();
    const host = { sleep: () => setTimeout(20), stopSignal: () => stop.signal };
    const watching = command(["run", repository.slug, "--watch"], host);
    const looks = () =>
      tap.requests.filter(({ path, body }) => /\/statuses?\b|statusCheckRollup/.test(path + body)).length;
    const polls = () => tap.requests.filter(({ path }) => /\/issues\?/.test(path)).length;
    const isQuietForSomePolls = async () => {
      const [looked, polled] = [looks(), polls()];
      await expect.poll(polls, PATIENTLY).toBeGreaterThan(polled + 20);
      return looks() === looked;
    };
    await expect.poll(pull.view, PATIENTLY).toMatchObject({ reeveComments: saying("APPROVE") });
    await expect.poll(isQuietForSomePolls, PATIENTLY).toBe(true);

    await pull.setCheck("ci", "success");
    wait(10);
    await expect.poll(pull.view, PATIENTLY).toMatchObject({ state: "merged" });
    stop.abort();
    expect((await watching).code).toBe(0);
  });
}
