import { expect, test } from "vitest";
import { approval, objection, understands } from "../../support/scripted-model.ts";
import { A_FIX, POLICY, saying, type Tell } from "../../support/story.ts";

const VERDICT = "Agent Review Verdict";

export function gateStories(tell: Tell) {
  test("a required check that has not reported holds it, and Reeve does not wait on its own", async () => {
    const { greenPull, repository, run } = await tell();
    await repository.protect("develop", { checks: ["e2e", VERDICT] });
    // GitLab can require only a whole pipeline, which Reeve's own status is a part of.
    if (repository.env().GITLAB_URL)
      await repository.commit("main", { [POLICY]: "mode: autonomous\nmerge: { requiredChecks: [e2e] }\n" });
    const pull = await greenPull();
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("e2e has not reported") });
    await pull.setCheck("e2e", "success");
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged" });
  });

  test("protection is never bypassed, and the approving review satisfies it once switched on", async () => {
    const { greenPull, repository, run, tap } = await tell();
    await repository.protect("develop", { approvals: 1 });
    const pull = await greenPull();
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("never bypasses") });
    expect(tap.writes().filter(({ path }) => path.endsWith("/merge"))).toEqual([]);

    await repository.commit("main", { [POLICY]: "mode: autonomous\nabilities:\n  approve: true\n" });
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged", reeveApprovals: 1 });
  });

  test("a push between the verdict and the merge is not merged", async () => {
    const { greenPull, run, tap, model, repository } = await tell();
    const pull = await greenPull();
    model.next(approval(), objection());
    tap.before = async ({ isWrite, path }) => {
      if (!isWrite || !path.endsWith("/merge")) return;
      tap.before = async () => {};
      await pull.push({ "src/pay.ts": "pay();\n" });
      await pull.setCheck("ci", "success");
    };
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "failure" } });
    expect(await repository.read("develop", "src/widget.ts")).toBeUndefined();
  });

  test("a maintainer's objection and thread hold the merge, and a stranger's do not", async () => {
    const { greenPull, run } = await tell();
    const pull = await greenPull();
    await pull.comment("Do not merge: this must be fixed first.", "stranger");
    await pull.review("request-changes", "stranger", "No.");
    await pull.comment("Do not merge yet.");
    const thread = await pull.startThread({ path: "src/widget.ts", line: 1, body: "Why 2?" });
    await run();
    expect(await pull.view()).toMatchObject({
      state: "open",
      reeveComments: [
        expect.stringMatching(
          /“Do not merge yet\.” \(\[comment\]\(http.*`src\/widget\.ts:1`: “Why 2\?” \(\[thread\]\(http/s,
        ),
      ],
    });
    await pull.comment("LGTM");
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("open thread") });
    await thread.resolve();
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged" });
  });
}

/** The forge contract covers all that these ask of a forge, so they are told on the fake only. */
export function forgeNeutralGate(tell: Tell) {
  test("nothing merges into main until the policy names it", async () => {
    const { greenPull, run, repository } = await tell();
    const pull = await greenPull({ base: "main" });
    await run();
    expect(await pull.view()).toMatchObject({
      state: "open",
      verdict: { state: "success" },
      reeveComments: saying("merge.branches"),
    });
    await repository.commit("main", { [POLICY]: "mode: autonomous\nmerge:\n  branches: [main]\n" });
    const afterCi = async () => {
      await pull.setCheck("ci", "success");
      await run();
      return pull.view();
    };
    await expect.poll(afterCi, { timeout: 20_000 }).toMatchObject({ state: "merged" });
  });

  test("no check, a pending one and a failed one each hold the merge", async () => {
    const { repository, run, model } = await tell();
    const pull = await repository.openPull({ files: A_FIX, title: "Fix the width" });
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("merge.noCi") });
    for (const state of ["pending", "failure"] as const) {
      await pull.setCheck("ci", state);
      await run();
      expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("The check ci") });
    }
    await pull.setCheck("ci", "success");
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged" });
    expect(model.reviews).toHaveLength(1);
  });

  test("a person's request for changes outlasts their later comment", async () => {
    const { greenPull, run } = await tell();
    const pull = await greenPull();
    await pull.review("request-changes");
    await pull.review("comment");
    await run();
    expect(await pull.view()).toMatchObject({
      state: "open",
      reeveComments: saying("maintainer requests changes"),
    });
    await pull.review("approve");
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged" });
  });

  test("a slow review of the old head approves nothing at the new one", async () => {
    const { greenPull, run, model } = await tell();
    const pull = await greenPull();
    model.next(async () => {
      await pull.push({ "src/pay.ts": "pay();\n" });
      await pull.setCheck("ci", "success");
      return approval();
    }, objection());
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "failure" } });
  });

  test("leaving autonomous mode during a review stops the merge", async () => {
    const { greenPull, run, model, repository } = await tell();
    const pull = await greenPull();
    model.next(() => repository.commit("main", { [POLICY]: "mode: assist\n" }).then(() => approval()));
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "success" } });
  });

  test("a second pull request from a rejected commit is no fresh start", async () => {
    const { greenPull, run, model } = await tell();
    const pull = await greenPull({ base: "main" });
    model.next(objection());
    await run();
    const second = await pull.withSameHead("develop");
    await pull.close();
    await run();
    expect(await second.view()).toMatchObject({
      state: "open",
      reeveComments: saying("earlier review of the same code"),
    });
    expect(model.reviews).toHaveLength(1);
  });

  test("each bot's blocker stands until that bot clears it, and a push does not", async () => {
    const { greenPull, run, model } = await tell({
      [POLICY]: "mode: autonomous\nreadiness:\n  bots: [ci-bot]\n",
    });
    model.comments.always(understands({ "Critical issue": "change", "All checks passed": "withdraws" }));
    const pull = await greenPull();
    await pull.comment("Critical issue: the width overflows in `src/widget.ts:1`.", "ci-bot");
    await pull.comment("Thanks!");
    await pull.push({ "src/widget.ts": "export const width = 3;\n" });
    await pull.setCheck("ci", "success");
    await run();
    expect(await pull.view()).toMatchObject({
      state: "open",
      reeveComments: saying("ci-bot seems to ask for a change"),
    });
    await pull.comment("All checks passed.", "ci-bot");
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged" });
  });
}

/** What matters here is whether the verdict is a check run or a status, so the fake tells them both ways. */
export function voidingStories(tell: Tell) {
  test.each([
    ["an edited description", { body: "It does something else now." }],
    ["an edited title", { title: "Fix the height" }],
    ["a retarget", { base: "main" }],
  ])("%s voids the approval before the next review begins", async (_name, edit) => {
    const { greenPull, run, model } = await tell({ [POLICY]: "abilities:\n  approve: true\n" });
    const pull = await greenPull();
    await run();
    expect(await pull.view()).toMatchObject({ verdict: { state: "success" }, reeveApprovals: 1 });

    await pull.edit(edit);
    let meanwhile;
    model.next(async () => {
      meanwhile = await pull.view();
      return objection();
    });
    await run();
    expect(meanwhile).toMatchObject({ verdict: { state: "pending" }, reeveApprovals: 0 });
    expect(await pull.view()).toMatchObject({ verdict: { state: "failure" } });
  });

  test("the check passes only when every open pull request with that head is approved", async () => {
    const { greenPull, run, model, tap } = await tell({});
    const pull = await greenPull();
    const second = await pull.withSameHead("main");
    model.next(approval(), objection());
    await run();
    expect(await pull.view()).toMatchObject({
      verdict: { state: "failure" },
      reeveComments: saying("APPROVE"),
    });
    expect(tap.writes().filter(({ body }) => body.includes('"success"'))).toEqual([]);

    await second.close();
    await run();
    expect(await pull.view()).toMatchObject({ verdict: { state: "success" } });
  });
}
