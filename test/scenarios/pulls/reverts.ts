import { expect, test } from "vitest";
import { refOf } from "../../../src/domain/pull-sign.ts";
import { approval } from "../../support/scripted-model.ts";
import { POLICY, type Tell } from "../../support/story.ts";

const WIDGET = "src/widget.ts";
const saidOn = async (pull) =>
  (await pull.view()).reeveComments.filter((body) => body.startsWith("<!-- reeve:revert-"));

/** Reeve has merged a pull request onto a green target, unless the mode leaves that to a person. */
async function aMerge(tell: Tell, policy = "mode: autonomous\nfix: { needsApproval: false }\n") {
  const story = await tell({ [POLICY]: policy, [WIDGET]: "export const width = 1;\n" });
  const { repository, model, run } = story;
  await repository.setCheck("develop", "ci", "success");
  model.always(approval());
  const pull = await story.greenPull();
  await run();
  if (!policy.includes("autonomous")) await pull.merge();
  await run();
  expect((await pull.view()).state).toBe("merged");
  const forge = await repository.forge();
  const others = async () => (await forge.pulls.listOpen()).map(({ headBranch }) => headBranch);
  const theRevert = async () => {
    const branches = await others();
    expect(branches).toHaveLength(1);
    return repository.pullFrom(branches[0]);
  };
  /** On GitLab a check is a job, which Reeve has run again before it blames anyone. */
  const runUntilConfirmed = async () => {
    await run();
    if (!repository.env().GITLAB_URL) return;
    expect([await others(), await saidOn(pull)]).toEqual([[], []]);
    await repository.setCheck("develop", "ci", "failure");
    await run();
  };
  return { ...story, pull, others, theRevert, runUntilConfirmed };
}

export function revertStories(tell: Tell) {
  test("a merge that breaks the target gets one revert, which a person lets through", async () => {
    const { repository, pull, run, model, theRevert, command, runUntilConfirmed } = await aMerge(tell);
    // The forge's clock may be ahead, and an outcome from the future does not count.
    const tomorrow = new Date(Date.now() + 86_400_000).toISOString();
    const score = async () =>
      (
        await command(["trust", "show", "writer", "--repo", repository.slug, "--now", tomorrow, "--json"])
      ).json();
    const [reviews, before] = [model.reviews.length, await score()];
    await repository.setCheck("develop", "ci", "failure");
    await run(0, "--dry-run");
    expect(await saidOn(pull)).toEqual([]);
    await runUntilConfirmed();
    const revert = await theRevert();
    await revert.setCheck("ci", "success");
    await run();
    expect(await saidOn(pull)).toEqual([
      expect.stringMatching(new RegExp(`\`ci\`.* passed on [\\s\\S]*${refOf(revert)} reverts this`)),
    ]);
    expect(await revert.view()).toMatchObject({
      state: "open",
      title: `Revert ${refOf(pull)}: Fix the width`,
    });
    expect((await score()).score).toBe(before.score);

    await revert.review("approve");
    await run();
    await run();
    expect((await revert.view()).state).toBe("merged");
    expect(await repository.read("develop", WIDGET)).toBe("export const width = 1;\n");
    expect((await score()).score).toBeLessThan(before.score);
    expect([model.reviews.length, (await saidOn(pull)).length]).toEqual([reviews, 1]);
  });

  test("a closed revert comes back only on request, and a conflict is explained", async () => {
    const { repository, pull, run, theRevert, others, loseStore, wait, runUntilConfirmed } =
      await aMerge(tell);
    await repository.setCheck("develop", "ci", "failure");
    await runUntilConfirmed();
    await (await theRevert()).close();
    await pull.comment("/reeve revert", "stranger");
    await run();
    expect(await others()).toEqual([]);

    await pull.comment("/reeve revert");
    await run();
    const second = await theRevert();
    await second.close();
    loseStore();
    await run();
    expect([await others(), (await saidOn(pull)).slice(1)]).toEqual([
      [],
      [expect.stringContaining(`${refOf(second)} reverts this`)],
    ]);

    await repository.commit("develop", { [WIDGET]: "export const width = 3;\n" });
    await pull.comment("/reeve revert");
    wait(1);
    await run();
    expect(await others()).toEqual([]);
    expect((await saidOn(pull))[2]).toMatch(
      /conflicts[\s\S]*- `src\/widget.ts`[\s\S]*git revert (\w+\.\.|-m 1 )\w+/,
    );
  });
}

export function forgeNeutralReverts(tell: Tell) {
  test("in assist mode a revert is recommended", async () => {
    const { repository, pull, runUntilConfirmed, others } = await aMerge(tell, "mode: assist\n");
    await repository.setCheck("develop", "ci", "failure");
    await runUntilConfirmed();
    expect([await others(), await saidOn(pull)]).toEqual([[], [expect.stringContaining("recommends")]]);
  });

  test("once the target has passed, the watch is over and costs nothing", async () => {
    const { repository, pull, run } = await aMerge(tell);
    await repository.setCheck("develop", "ci", "success");
    expect((await run()).stdout).toContain("stop watching");
    await repository.setCheck("develop", "ci", "failure");
    expect((await run()).stdout).not.toContain(refOf(pull));
  });
}
