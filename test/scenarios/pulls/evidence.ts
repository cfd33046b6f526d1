import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import type { StagedPull } from "../../support/stage.ts";
import { POLICY, saying, type Tell } from "../../support/story.ts";

export const aFix = (name: string) => ({
  [`src/${name}.ts`]: `export const ${name} = 2;\n`,
  [`test/${name}.test.ts`]: `check(${name});\n`,
});
export const withMerge = (settings: string) => ({ [POLICY]: `mode: autonomous\nmerge: { ${settings} }\n` });

export const headOf = async (pr: StagedPull) => (await pr.view()).head;
export const held = (text: string) => ({ state: "open", reeveComments: saying(text) });
export const MERGED = { state: "merged" };

/** Gitea works out a moved branch from a queue, so a pass may find it not ready yet. */
async function runUntilMerged(run: () => Promise<unknown>, pr: StagedPull) {
  for (let pass = 0; pass < 10 && (await pr.view()).state === "open"; pass++) await run();
  expect(await pr.view()).toMatchObject(MERGED);
}

async function runUntilUpdated(run: () => Promise<unknown>, pr: StagedPull, from: string) {
  for (let pass = 0; pass < 10 && (await headOf(pr)) === from; pass++) await run();
  expect(await headOf(pr)).not.toBe(from);
}

export function evidenceStories(tell: Tell) {
  test("a maintainer's commands and an owner's approval carry over Reeve's update", async () => {
    const { greenPull, run, repository } = await tell({
      ...withMerge(""),
      CODEOWNERS: "src/owned.ts @maintainer\n",
    });
    const large = await greenPull({ files: { ...aFix("large"), "src/auth/key.ts": "export {};\n" } });
    const owned = await greenPull({ files: aFix("owned") });
    await run();
    await large.comment("/reeve approve");
    await owned.review("approve");
    await repository.commit("develop", aFix("moved"));
    const [largeHead, ownedHead] = [await headOf(large), await headOf(owned)];
    await runUntilUpdated(run, large, largeHead);
    await large.setCheck("ci", "success");
    await runUntilMerged(run, large);
    await runUntilUpdated(run, owned, ownedHead);
    await owned.setCheck("ci", "success");
    await runUntilMerged(run, owned);
  });

  test("a red target holds merges, until one that is up to date passes that check", async () => {
    const { greenPull, run, repository } = await tell();
    const pr = await greenPull();
    await repository.setCheck("develop", "e2e (push)", "failure");
    await run();
    expect(await pr.view()).toMatchObject(held("fails on develop"));
    await pr.setCheck("e2e (pull_request)", "success");
    await runUntilMerged(run, pr);
  });

  test("a check that failed on an earlier head, which Reeve never saw, is still owed", async () => {
    const { repository, run, wait } = await tell();
    const pr = await repository.openPull({ files: aFix("one") });
    await pr.setCheck("test", "failure");
    await pr.rebase({ ...aFix("one"), "src/one.ts": "export const one = 3;\n" });
    await pr.push({ "src/one.ts": "export const one = 4;\n" });
    await pr.setCheck("lint", "success");
    await run();
    wait(24 * 60);
    await run();
    expect(await pr.view()).toMatchObject(held("The check test failed on an earlier commit"));
    await pr.setCheck("test", "skipped");
    await run();
    expect(await pr.view()).toMatchObject(held("The check test failed on an earlier commit"));
    await pr.setCheck("test", "success");
    await runUntilMerged(run, pr);
  });

  test("a check that ran on a merged pull request is waited for, but not for ever", async () => {
    const { greenPull, run, wait } = await tell();
    const earlier = await greenPull({ files: aFix("earlier") });
    await earlier.setCheck("docs", "success");
    await earlier.merge();
    const pr = await greenPull();
    await run();
    expect(await pr.view()).toMatchObject(held("The check docs usually runs"));
    wait(35);
    await runUntilMerged(run, pr);
  });

  test("a skipped check is no evidence, and hides no failure of the same name", async () => {
    const { repository, run } = await tell();
    const lone = await repository.openPull({ files: aFix("lone") });
    await lone.setCheck("ci", "skipped");
    const hiding = await repository.openPull({ files: aFix("hiding") });
    await hiding.setCheck("lint", "success");
    await hiding.setCheck("ci", "failure");
    await hiding.setCheck("ci", "skipped");
    await run();
    expect(await lone.view()).toMatchObject(held("Every check was skipped"));
    expect(await hiding.view()).toMatchObject(held("The check ci failed"));
  });

  test("CI from before a retarget does not count", async () => {
    const { greenPull, run } = await tell();
    const pr = await greenPull({ base: "main" });
    await pr.edit({ base: "develop" });
    await run();
    expect(await pr.view()).toMatchObject(held("ran before the target branch was changed"));
    // Forges count in whole seconds.
    await sleep(1000);
    await pr.setCheck("ci", "success");
    await runUntilMerged(run, pr);
  });

  test("nothing merges into the branch of a pull request that has merged", async () => {
    const { greenPull, run } = await tell();
    const below = await greenPull({ files: aFix("below") });
    const above = await greenPull({ files: aFix("above"), base: below.branch });
    await runUntilMerged(run, below);
    await run();
    expect(await above.view()).toMatchObject(held("Change the target to develop"));
  });

  test("an outage under the checks fails the run, and does not blame the token", async () => {
    const { greenPull, run, tap } = await tell();
    const pr = await greenPull();
    tap.before = async ({ path, body, isWrite }) =>
      !isWrite && /statuses|statusCheckRollup/.test(path + body)
        ? { status: 500, message: "Oops" }
        : undefined;
    const { stdout, stderr } = await run(3);
    expect(stdout + stderr).toContain("500");
    expect(stdout + stderr).not.toContain("token");
    expect(await pr.view()).toMatchObject({ state: "open" });
  });

  test("with the store lost nothing merges, until one maintainer acknowledges that", async () => {
    const { greenPull, run, command, repository, loseStore } = await tell();
    const blocked = await greenPull({ files: aFix("blocked") });
    expect((await command(["trust", "block", "writer", "--repo", repository.slug])).code).toBe(0);
    await run();
    await blocked.comment("/reeve acknowledge");
    await run();
    await blocked.close();

    loseStore();
    await blocked.reopen();
    const other = await greenPull({ files: { "README.md": "# Widgets!\n" }, by: "maintainer" });
    await run();
    await other.comment("/reeve acknowledge", "stranger");
    await run();
    expect(await other.view()).toMatchObject(held("`/reeve acknowledge`"));
    expect(await blocked.view()).toMatchObject({
      state: "open",
      reeveComments: [...saying("`/reeve acknowledge`"), ...saying("an earlier loss")],
    });

    expect((await command(["trust", "block", "writer", "--repo", repository.slug])).code).toBe(0);
    await blocked.comment("/reeve acknowledge");
    await runUntilMerged(run, other);
    expect(await blocked.view()).toMatchObject({ state: "open" });
  });
}

/** The forge contract covers all that these ask of a forge, so they are told on the fake only. */
export function forgeNeutralEvidence(tell: Tell) {
  test("of three green pull requests each is tested on the one before, and one that clashes stays out", async () => {
    const { greenPull, run, model } = await tell();
    const rename = await greenPull({ files: aFix("rename") });
    const caller = await greenPull({ files: aFix("caller") });
    const other = await greenPull({ files: aFix("other") });
    const [callerHead, otherHead] = [await headOf(caller), await headOf(other)];
    await runUntilUpdated(run, caller, callerHead);
    await run();
    expect(await rename.view()).toMatchObject(MERGED);
    expect(await caller.view()).toMatchObject(held("No check has reported"));
    expect(await other.view()).toMatchObject({ ...held("one pull request at a time"), head: otherHead });
    const reviews = model.reviews.length;

    await caller.setCheck("ci", "failure");
    await runUntilUpdated(run, other, otherHead);
    await other.setCheck("ci", "success");
    await runUntilMerged(run, other);
    expect(await caller.view()).toMatchObject(held("The check ci failed"));
    expect(model.reviews).toHaveLength(reviews);
  });
}
