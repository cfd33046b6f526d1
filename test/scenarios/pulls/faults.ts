import { expect, test } from "vitest";
import { approval, httpError, refusal } from "../../support/scripted-model.ts";
import { saying, type Tell } from "../../support/story.ts";

export function faultStories(tell: Tell) {
  test("a change that cannot be read is shown as such, and is no dead end", async () => {
    const { greenPull, run, tap } = await tell();
    const pull = await greenPull();
    tap.before = async ({ path }) =>
      /\.diff|\/compare\/|\/(?<!repository\/)files|\/diffs|\/versions\//.test(path)
        ? { status: 403, message: "Forbidden" }
        : undefined;
    await run(3);
    expect(await pull.view()).toMatchObject({
      state: "open",
      verdict: { state: "pending" },
      reeveComments: saying("could not be read"),
    });
    await pull.comment("/reeve approve");
    await run(3);
    expect(await pull.view()).toMatchObject({ state: "merged" });
  });

  test("a refused merge is explained, and retried only later", async () => {
    const { greenPull, run, tap, wait } = await tell();
    const pull = await greenPull();
    const merges = () => tap.writes().filter(({ path }) => path.endsWith("/merge")).length;
    tap.before = async ({ path, isWrite }) =>
      isWrite && path.endsWith("/merge")
        ? { status: 405, message: "Squash merges are not allowed" }
        : undefined;
    await run();
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("refused the merge") });
    expect(merges()).toBe(1);

    tap.before = async () => {};
    wait(5);
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged" });
  });

  test("killed after each write and restarted, Reeve makes one comment and one merge", async () => {
    const { greenPull, tap, runKilledAtEachWrite, model } = await tell();
    const pull = await greenPull();
    const kills = await runKilledAtEachWrite();
    const sent = (ending: RegExp) => tap.writes().filter(({ path }) => ending.test(path)).length;
    expect(await pull.view()).toMatchObject({ state: "merged", reeveComments: saying("APPROVE") });
    expect([sent(/\/(comments|notes)$/), sent(/\/merge$/), model.requests.length]).toEqual([1, 1, 1]);
    expect(kills).toBe(tap.writes().length);
  });
}

/** The forge contract covers all that these ask of a forge, so they are told on the fake only. */
export function forgeNeutralFaults(tell: Tell) {
  test("with the model down nothing merges, and Reeve tries again with backoff", async () => {
    const { greenPull, run, model, wait } = await tell();
    const pull = await greenPull();
    model.always(httpError(503));
    await run(3);
    expect(await pull.view()).toMatchObject({
      state: "open",
      verdict: { state: "pending" },
      reeveComments: saying("try again by itself"),
    });

    const callsAfter = async (minutes: number, code: number) => {
      wait(minutes);
      await run(code);
      return model.requests.length;
    };
    expect([await callsAfter(0, 0), await callsAfter(0.6, 3), await callsAfter(0.6, 0)]).toEqual([1, 2, 2]);
    model.always(approval());
    expect(await callsAfter(0.6, 0)).toBe(3);
    expect(await pull.view()).toMatchObject({ state: "merged" });
  });

  test("a refusal is tried again only when a maintainer asks", async () => {
    const { greenPull, run, model, wait } = await tell();
    const pull = await greenPull();
    model.next(refusal());
    await run(3);
    wait(24 * 60);
    await run();
    expect(await pull.view()).toMatchObject({
      state: "open",
      reeveComments: saying("`/reeve review` to try again"),
    });
    await pull.comment("/reeve review");
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged" });
  });

  test("one broken pull request does not stop the others", async () => {
    const { greenPull, run, tap } = await tell();
    const [broken, sound] = [await greenPull(), await greenPull({ files: { "src/a.ts": "a();\n" } })];
    tap.before = async ({ path, isWrite }) =>
      isWrite && path.match(`/(issues|merge_requests)/${broken.number}/`)
        ? { status: 500, message: "Server error" }
        : undefined;
    expect((await run(3)).stdout).toContain("failed");
    expect([(await broken.view()).state, (await sound.view()).state]).toEqual(["open", "merged"]);
  });

  test("two runs at once leave one comment", async () => {
    const { greenPull, run } = await tell({});
    const pull = await greenPull();
    await Promise.all([run(), run()]);
    await run();
    expect(await pull.view()).toMatchObject({
      verdict: { state: "success" },
      reeveComments: saying("APPROVE"),
    });
  });
}
