import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { storeFromEnv } from "../../src/adapters/store/from-env.ts";
import { HANDLERS } from "../../src/app/handlers.ts";
import { loadSetup } from "../../src/app/repository-setup.ts";
import { RepoContext } from "../../src/engine/repo-context.ts";
import { additionsFrom } from "../../src/policy/environment.ts";
import { type GitLabStage, startGitLabStage } from "../support/gitlab/stage.ts";
import type { GitLabPull } from "../support/gitlab/staged-pull.ts";
import { objection } from "../support/scripted-model.ts";
import { A_FIX, aStory, POLICY, saying } from "../support/story.ts";

let stage: GitLabStage;
beforeAll(async () => {
  stage = await startGitLabStage();
});
afterAll(() => stage.stop());

const policy = (more = "") => ({ [POLICY]: `mode: autonomous\n${more}` });

test("!1 and #1 never share a record", async () => {
  const { repository, greenPull, run, command } = await aStory(stage, policy());
  const [pull, issue] = [await greenPull(), await repository.openIssue()];
  expect(issue.number).toBe(pull.number);
  await issue.comment("/reeve stop", "maintainer");
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged", reeveComments: saying("APPROVE") });
  expect((await issue.view()).reeveComments.join()).not.toContain("APPROVE");
  const explained = async (sign: string) => (await command(["explain", `${repository.slug}${sign}1`])).stdout;
  expect(await explained("!")).toContain("Fix the width");
  expect(await explained("#")).not.toContain("Fix the width");
});

test("Reeve's own status is no CI, and a request for changes holds on Free", async () => {
  const { repository, run } = await aStory(stage, policy());
  const pull = await repository.openPull({ files: A_FIX });
  await run();
  await run();
  const waiting = { state: "open", verdict: { state: "success" } };
  expect(await pull.view()).toMatchObject({ ...waiting, reeveComments: saying("No check has reported") });
  await pull.setCheck("ci", "success");
  await pull.review("request-changes", "maintainer", "");
  await run();
  expect(await pull.view()).toMatchObject({ ...waiting, reeveComments: saying("requests changes") });
  await pull.review("approve", "maintainer", "");
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test("an internal note reaches neither the model nor a reply", async () => {
  const { greenPull, run, model, tap } = await aStory(stage, policy());
  const pull = (await greenPull()) as GitLabPull;
  for (const words of ["/reeve ask Is zebra safe?", "Do not merge before zebra ships.", "/reeve hold zebra"])
    await pull.comment(words, "maintainer", { internal: true });
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("Held by") });
  expect(JSON.stringify([model.requests, tap.writes(), await pull.view()])).not.toContain("zebra");
  await pull.comment("/reeve unhold", "maintainer", { internal: true });
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test("a maintainer's internal note may object, so it holds the merge until someone vouches for it", async () => {
  const { greenPull, run, model, tap } = await aStory(stage, policy());
  const pull = (await greenPull()) as GitLabPull;
  await pull.comment("Do not merge before zebra ships.", "maintainer", { internal: true });
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("reads no internal note") });
  expect(JSON.stringify([model.requests, tap.writes()])).not.toContain("zebra");
  await pull.comment("/reeve approve", "maintainer");
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test.each([
  ["the reviewed one: the approval carries over", false, "merged"],
  ["another, as a push slipped in: nothing carries over", true, "open"],
])("a branch is updated by rebase, and its patch is %s", async (_, slipsIn, state) => {
  const rules = "merge:\n  updateBranch: true\n";
  const { repository, greenPull, run, tap, model } = await aStory(stage, policy(rules));
  await repository.protect("develop", { upToDate: true });
  // Only the maintainer's approval lets it through.
  const wrong = (width: number) =>
    objection({
      path: "src/widget.ts",
      line: 1,
      quote: `export const width = ${width};`,
      message: "The width is wrong.",
    });
  model.next(wrong(2), wrong(3));
  const pull = await greenPull();
  const tip = await repository.commit("develop", { "src/other.ts": "export {};\n" });
  await run();
  const before = await pull.view();
  expect(before.verdict.state).toBe("failure");
  tap.before = async ({ path }) => {
    if (slipsIn && path.endsWith("/rebase"))
      await pull.push({ "src/widget.ts": "export const width = 3;\n" });
    return undefined;
  };
  await pull.comment("/reeve approve");
  await run();
  const forge = await repository.forge();
  const commits = (await forge.files.commits(pull.branch, 10)).map(({ id }) => id);
  expect([commits.includes(tip), commits.includes(before.head)]).toEqual([true, false]);
  await pull.setCheck("ci", "success");
  await run();
  expect(await pull.view()).toMatchObject({ state, verdict: { state: slipsIn ? "failure" : "success" } });
});

test("a poll notices a comment that left its merge request untouched", async () => {
  const { repository, greenPull, env, cwd } = await aStory(stage, policy());
  const pull = (await greenPull()) as GitLabPull;
  const [forge, store] = [await repository.forge(), await storeFromEnv(env, cwd)];
  onTestFinished(() => store.close());
  const wiring = { forge, store, loadSetup, now: () => new Date(), mask: async (text) => text };
  const repo = await RepoContext.open({ ...wiring, additions: additionsFrom({}) });
  const poll = async () => (await HANDLERS.pull.candidates(repo)).map(({ fingerprint }) => fingerprint);
  const [before, { updatedAt }] = [await poll(), pull.record];
  expect(await poll()).toEqual(before);
  await pull.comment("/reeve explain");
  pull.record.updatedAt = updatedAt;
  expect(await poll()).not.toEqual(before);
});
