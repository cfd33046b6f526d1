import { expect, test } from "vitest";
import { approval, objection } from "../../support/scripted-model.ts";
import { A_FIX, AUTONOMOUS, POLICY, type Tell } from "../../support/story.ts";

const WEEK = 7 * 24 * 60;

export function quietStories(tell: Tell) {
  test("a pass in which nothing changed makes no model call and no write", async () => {
    const { greenPull, run, model, tap, wait } = await tell({ [POLICY]: "abilities:\n  approve: true\n" });
    await (await greenPull()).twin("main");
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

  test.each([
    ["shadow mode", { [POLICY]: "mode: shadow\n" }, []],
    ["a dry run", AUTONOMOUS, ["--dry-run"]],
  ])("%s asks the model once and sends nothing", async (_name, files, flags) => {
    const { greenPull, run, model, tap } = await tell(files);
    await greenPull();
    expect((await run(0, ...flags)).stdout).toMatch(/merge \w{7} \(squash\) \(not sent\)/);
    await run(0, ...flags);
    expect(tap.writes()).toEqual([]);
    expect(model.requests).toHaveLength(1);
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

  test("labels follow the change, and one that a person took off stays off", async () => {
    const { greenPull, run } = await tell({});
    const pull = await greenPull();
    await run();
    await pull.removeLabel("tests");
    await pull.push({ "src/more.ts": "more();\n".repeat(20) });
    await run();
    expect((await pull.view()).labels.toSorted()).toEqual(["category:bugfix", "size:S"]);
  });

  test("a watch leaves a settled pull request unread, and sees a check finish", async () => {
    const { repository, command, tap, wait } = await tell();
    const pull = await repository.openPull({ files: A_FIX });
    await pull.setCheck("ci", "pending");
    const stop = new AbortController();
    const requestsByPoll = [];
    const sleep = async () => {
      requestsByPoll.push(tap.requests.splice(0).length);
      if (requestsByPoll.length < 5) return;
      if ((await pull.view()).state === "merged" || requestsByPoll.length > 7) stop.abort();
      await pull.setCheck("ci", "success");
      wait(10);
    };
    const { code } = await command(["run", repository.slug, "--watch"], {
      sleep,
      stopSignal: () => stop.signal,
    });
    expect(code).toBe(0);
    expect(await pull.view()).toMatchObject({ state: "merged" });
    expect(requestsByPoll[4]).toBeLessThanOrEqual(4);
  });
}
