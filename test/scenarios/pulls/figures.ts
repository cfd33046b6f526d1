import { expect, test } from "vitest";
import { refOf } from "../../../src/domain/pull-sign.ts";
import { aDashboard } from "../../support/dashboard.ts";
import { objection } from "../../support/scripted-model.ts";
import { POLICY, type Tell } from "../../support/story.ts";

export function figureStories(tell: Tell) {
  test("the figures count each ending once, also one between two passes, and the page agrees", async () => {
    const story = await tell({ [POLICY]: "mode: autonomous\n" });
    const { greenPull, run, model, command, repository, env, tap, wait } = story;
    env.REEVE_MODEL_PRICE = "3,15";
    // The forge's clock may be behind, and what ended before Reeve came is not counted.
    wait(-30);
    const mended = await greenPull();
    model.next(objection());
    await run();
    await mended.push({ "src/widget.ts": "export const width = 3;\n" });
    await mended.setCheck("ci", "success");
    await run();
    await run();
    expect((await mended.view()).state).toBe("merged");

    const quick = await greenPull({ files: { "src/quick.ts": "one();\ntwo();\n" } });
    await quick.merge();
    await (await greenPull({ files: { "src/other.ts": "other();\n" } })).close();
    await repository.commit("main", { "notes.md": "Undone.\n" }, `Revert ${refOf(quick)}`);
    const before = [tap.writes().length, model.requests.length];
    await run();
    await run();
    expect([tap.writes().length, model.requests.length]).toEqual(before);

    const [figures] = (await command(["stats", "--json"])).json().repositories;
    const { usage } = (await command(["explain", `${repository.slug}${refOf(mended)}`, "--json"])).json();
    expect(figures).toMatchObject({
      pulls: {
        reviewed: 1,
        merged: { total: 2, byReeve: 1, byPeople: 1 },
        reverted: { total: 1, byPeople: 1 },
        closed: 1,
        heldFor: [{ cause: "findings", count: 1 }],
      },
      findings: { total: 1, fixed: 1 },
      resolutionRate: 1,
      costPerPull: { each: [{ number: mended.number, calls: usage.calls, dollars: usage.costUsd }] },
    });

    const { read, store } = aDashboard(env.REEVE_STORE);
    const ledgers = (await store.list("")).entries.filter(({ key }) => key.includes("/trust/account/"));
    expect(
      ledgers.flatMap(({ value }) => value.history.entries).toSorted((a, b) => a.number - b.number),
    ).toMatchObject([
      { number: mended.number, result: "merged" },
      { number: quick.number, result: "merged", lines: 2 },
      { result: "dropped" },
    ]);
    const [page, { stdout }] = [await read("/stats"), await command(["stats"])];
    for (const line of ["Merged 2 (1 by Reeve, 1 by people)", `Cost of reviews ${usage.calls} calls`])
      for (const shown of [page, stdout.replace(/ +/g, " ")]) expect(shown).toContain(line);
    expect(stdout).not.toContain("0 calls");
  });
}
