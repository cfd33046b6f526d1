import { expect, test } from "vitest";
import { VERDICT_CHECK } from "../../src/domain/own.ts";
import { objection, understands } from "../support/scripted-model.ts";
import { POLICY, saying } from "../support/story.ts";

export function mergingStories(tell) {
  test("a retarget that nobody announces, just before the merge, stops it", async () => {
    const { greenPull, run, tap, repository } = await tell();
    const pull = await greenPull();
    tap.after = async ({ isWrite, body }) => {
      if (isWrite && body.includes('"success"') && pull.record.base !== "main")
        await pull.edit({ base: "main" });
    };
    await run();
    expect(pull.record).toMatchObject({ state: "open", base: "main" });
    expect(await repository.read("main", "src/widget.ts")).toBeUndefined();
  });

  test("its own required check, failed on an earlier pass, is concluded and does not hold the merge", async () => {
    const { greenPull, run, model, repository } = await tell();
    await repository.protect("develop", { checks: ["ci", VERDICT_CHECK] });
    const pull = await greenPull();
    model.always(objection());
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "failure" } });
    await pull.replyInThread(0, "/reeve dismiss it is meant so");
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged", verdict: { state: "success" } });
  });

  test("a bot that edits one of two findings away still blocks with the other, whoever speaks after it", async () => {
    const { greenPull, run, command, repository, model } = await tell();
    model.comments.always(understands({ "Must fix": "change", "All checks passed": "withdraws" }));
    const pull = await greenPull();
    const [leak, overflow] = ["- The handle leaks", "- The width overflows"];
    const id = await pull.comment(`Must fix:\n${leak}\n${overflow}`, "linter[bot]");
    await run();
    await pull.editComment(id, `Must fix:\n${overflow}`);
    await pull.comment("All checks passed.", "coverage[bot]");
    await run();
    expect(await pull.view()).toMatchObject({
      state: "open",
      reeveComments: [expect.stringMatching(/linter\S* seems to ask for a change.*The width overflows/)],
    });

    const status = (...flags) => command(["status", `${repository.slug}#${pull.number}`, ...flags]);
    const byLinter = async (...flags) =>
      (await status("--json", ...flags)).json().blockers.filter(({ source }) => source.startsWith("linter"));
    expect(await byLinter("--per-bot")).toMatchObject([{ issues: ["The width overflows"] }]);
    expect(await byLinter()).toEqual([]);
    expect((await status()).stdout).toMatch(/linter.*--per-bot/s);
  });

  test("a blocked author stays blocked under a new name", async () => {
    const { greenPull, run, command, repository, fake, model } = await tell({
      [POLICY]: "mode: autonomous\nadmission: {everyone: true}",
    });
    await greenPull({ by: "old-name", draft: true });
    await run();
    await command(["trust", "block", "old-name", "--repo", repository.slug]);
    fake.world.user("old-name").login = "new-name";
    const pull = await greenPull({ by: "new-name", files: { "src/b.ts": "b();\n" } });
    await run();
    expect(await pull.view()).toMatchObject({
      state: "open",
      reeveComments: saying("held for a maintainer"),
    });
    expect(model.requests).toEqual([]);
  });
}
