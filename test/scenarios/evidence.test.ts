import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type GitHubStage, startGitHubStage } from "../support/github/stage.ts";
import { aStory, POLICY } from "../support/story.ts";
import { aFix, headOf, held, MERGED, withMerge } from "./pulls/evidence.ts";

let stage: GitHubStage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());
const tell = (files?) => aStory(stage, files);

describe("a pull request that is behind", () => {
  const PROSE = { "docs/guide.md": "Read this.\n" };

  test.each([
    ["it is only prose", "", PROSE, aFix("moved")],
    ["the target gained only prose", "", aFix("one"), PROSE],
    ["`merge.upToDate` is off", "upToDate: false", aFix("one"), aFix("moved")],
  ])("merges as it is when %s", async (_name, settings, files, moved) => {
    const { greenPull, run, repository } = await tell(withMerge(settings));
    const pr = await greenPull({ files });
    const head = await headOf(pr);
    await repository.commit("develop", moved);
    await run();
    expect(await pr.view()).toMatchObject({ ...MERGED, head });
  });

  test("merges as it is where there is no CI, and is queued as it is where there is a merge queue", async () => {
    const { repository, greenPull, run } = await tell(withMerge("noCi: true, branches: [develop, main]"));
    await repository.protect("main", { queue: true });
    const untested = await repository.openPull({ files: aFix("one") });
    const queued = await greenPull({ base: "main" });
    const head = await headOf(queued);
    for (const branch of ["develop", "main"]) await repository.commit(branch, aFix("moved"));
    await run();
    expect(await untested.view()).toMatchObject(MERGED);
    expect(await queued.view()).toMatchObject({ isQueued: true, head });
  });

  test("is not merged when the target moves after the last look", async () => {
    const { greenPull, run, repository, tap } = await tell();
    const pr = await greenPull();
    tap.before = async ({ body }) => {
      if (body.includes("state isDraft headRefOid")) await repository.commit("develop", aFix("moved"));
    };
    await run();
    expect(await pr.view()).toMatchObject({ state: "open" });
  });

  test.each([
    ["Reeve may not push to its fork", withMerge(""), "stranger"],
    ["the policy forbids updates", withMerge("updateBranch: false"), "writer"],
    ["Reeve only assists", { [POLICY]: "mode: assist\n" }, "writer"],
  ])("is its author's to update when %s, and holds up nobody", async (_name, policy, by) => {
    const { greenPull, run, repository } = await tell({
      [POLICY]: `${policy[POLICY]}admission: { everyone: true }\n`,
    });
    const pr = await greenPull({ by });
    const next = await greenPull({ files: aFix("next") });
    const [head, nextHead] = [await headOf(pr), await headOf(next)];
    await repository.commit("develop", aFix("moved"));
    await run();
    expect(await pr.view()).toMatchObject({ ...held("Its author has to merge develop in"), head });
    expect((await headOf(next)) !== nextHead).toBe(by === "stranger");
  });

  test("is not updated with a job's token, whose push would start no CI", async () => {
    const onJob = await startGitHubStage({ as: "job" });
    const { greenPull, run, repository } = await aStory(onJob);
    const pr = await greenPull();
    const head = await headOf(pr);
    await repository.commit("develop", aFix("moved"));
    await run();
    expect(await pr.view()).toMatchObject({ ...held("starts no CI"), head });
    await onJob.stop();
  });

  test("is not updated when another pull request comes from its branch", async () => {
    const { greenPull, run, repository } = await tell();
    const pr = await greenPull();
    await pr.withSameHead("main");
    const head = await headOf(pr);
    await repository.commit("develop", aFix("moved"));
    await run();
    expect(await pr.view()).toMatchObject({ ...held("serves more than this pull request"), head });
  });

  test("gives up its turn when its CI hangs for an hour", async () => {
    const { greenPull, run, repository, wait } = await tell();
    const [slow, next] = [await greenPull({ files: aFix("slow") }), await greenPull({ files: aFix("next") })];
    const head = await headOf(next);
    await repository.commit("develop", aFix("moved"));
    await run();
    await slow.setCheck("ci", "pending");
    wait(55);
    await run();
    expect(await headOf(next)).toBe(head);
    wait(10);
    await run();
    expect(await headOf(next)).not.toBe(head);
  });

  test.each([
    [true, "is updated before anyone is asked to approve it"],
    [false, "waits for its approval first"],
  ])("where the forge dismisses approvals is %s, %s", async (dismissesApprovals) => {
    const { greenPull, run, repository } = await tell();
    await repository.protect("develop", { approvals: 1, dismissesApprovals });
    const pr = await greenPull();
    const head = await headOf(pr);
    await repository.commit("develop", aFix("moved"));
    await run();
    expect((await headOf(pr)) !== head).toBe(dismissesApprovals);
    await pr.setCheck("ci", "success");
    await pr.review("approve");
    await run();
    await pr.setCheck("ci", "success");
    await run();
    expect(await pr.view()).toMatchObject(MERGED);
  });

  test("is updated only once for an approval that nobody gives", async () => {
    const { greenPull, run, repository } = await tell();
    await repository.protect("develop", { approvals: 1, dismissesApprovals: true });
    const pr = await greenPull();
    const heads = new Set([await headOf(pr)]);
    for (const name of ["first", "second", "third"]) {
      await repository.commit("develop", aFix(name));
      await run();
      heads.add(await headOf(pr));
      await pr.setCheck("ci", "success");
    }
    expect(heads.size).toBe(2);
  });

  test("is overtaken at most once while its CI runs", async () => {
    const { greenPull, run, repository } = await tell();
    const slow = await greenPull({ files: aFix("slow") });
    await repository.commit("develop", aFix("moved"));
    await run();
    const first = await greenPull({ files: aFix("first") });
    await run();
    await slow.setCheck("ci", "success");
    await run();
    const second = await greenPull({ files: aFix("second") });
    await run();
    expect([await first.view(), await second.view()]).toMatchObject([MERGED, held("goes first")]);
    await slow.setCheck("ci", "success");
    await run();
    expect(await slow.view()).toMatchObject(MERGED);
  });

  test("is updated for new CI after a retarget, though the target has no file that it lacks", async () => {
    const { greenPull, run, repository } = await tell();
    const pr = await greenPull({ base: "main" });
    await repository.commit("develop", {});
    await pr.edit({ base: "develop" });
    await run();
    await pr.setCheck("ci", "success");
    const head = await headOf(pr);
    await run();
    expect(await pr.view()).toMatchObject(MERGED);
    expect(stage.fake.world.git.commits.get(head).parents).toHaveLength(2);
  });

  test.each([
    ["a push that follows the update", (pr) => pr.push({ "src/auth/key.ts": "export const key = 1;\n" })],
    ["a rebase to the same patch", (pr) => pr.rebase({ "src/auth/key.ts": "export {};\n" })],
  ])("loses a maintainer's approval through %s", async (_name, push) => {
    const { greenPull, run, repository } = await tell();
    const pr = await greenPull({ files: { "src/auth/key.ts": "export {};\n" } });
    await pr.comment("/reeve approve");
    await repository.commit("develop", aFix("moved"));
    await run();
    await push(pr);
    await pr.setCheck("ci", "success");
    await run();
    expect(await pr.view()).toMatchObject({ state: "open" });
  });

  test("loses a maintainer's approval when the update changes its patch", async () => {
    const lines = (first, last) => ({ "src/auth/key.ts": `${first}\n1\n2\n3\n4\n5\n${last}\n` });
    const { greenPull, run, repository } = await tell({ ...withMerge(""), ...lines("a", "z") });
    const pr = await greenPull({ files: { ...lines("b", "z"), ...aFix("one") } });
    const head = await headOf(pr);
    await pr.comment("/reeve approve");
    await repository.commit("develop", aFix("one"));
    await run();
    expect(await headOf(pr)).not.toBe(head);
    await pr.setCheck("ci", "success");
    await run();
    expect(await pr.view()).toMatchObject({ state: "open" });
  });
});

describe("a red target", () => {
  async function aRedTarget(files?) {
    const story = await tell(files);
    const earlier = await story.greenPull({ files: aFix("earlier") });
    await earlier.merge();
    await story.repository.setCheck("develop", "nightly", "failure");
    return { ...story, pr: await story.greenPull() };
  }

  test("stays red under a newer commit on which the check has not run, until a maintainer approves", async () => {
    const { repository, pr, run } = await aRedTarget();
    await repository.commit("develop", { "README.md": "# More\n" });
    await repository.setCheck("develop", "nightly", "pending");
    await run();
    expect(await pr.view()).toMatchObject(held("The check nightly fails on develop"));
    await pr.comment("/reeve approve");
    await run();
    expect(await pr.view()).toMatchObject(MERGED);
  });

  test("is not lifted by an approval from before the failure", async () => {
    const { repository, pr, run } = await aRedTarget();
    await pr.comment("/reeve approve");
    await repository.setCheck("develop", "nightly", "failure");
    await run();
    expect(await pr.view()).toMatchObject(held("fails on develop"));
  });

  test("holds nothing by a check in `merge.ignoreChecks`", async () => {
    const { pr, run } = await aRedTarget(withMerge("ignoreChecks: [night*]"));
    await pr.setCheck("nightly", "failure");
    await run();
    expect(await pr.view()).toMatchObject(MERGED);
  });

  test("is seen when it turns red just before the merge", async () => {
    const { greenPull, repository, run, tap } = await tell();
    const pr = await greenPull();
    tap.after = async ({ path, isWrite }) => {
      if (isWrite && path.endsWith("/comments")) await repository.setCheck("develop", "deploy", "failure");
    };
    await run();
    expect(await pr.view()).toMatchObject(held("fails on develop"));
  });

  test("once repaired, gives a second run to what failed with it, and to nothing else", async () => {
    const { repository, run } = await tell();
    const guilty = await repository.openPull({ files: aFix("guilty") });
    await repository.commit("develop", aFix("broken"));
    await repository.setCheck("develop", "ci", "failure");
    const innocent = await repository.openPull({ files: aFix("innocent") });
    const heads = [await headOf(guilty), await headOf(innocent)];
    for (const pr of [guilty, innocent]) await pr.setCheck("ci", "failure");
    await repository.commit("develop", aFix("repaired"));
    await run();
    expect([await headOf(guilty), await headOf(innocent)]).toEqual(heads);
    await repository.setCheck("develop", "ci", "success");
    await run();
    await innocent.setCheck("ci", "success");
    await run();
    expect(await innocent.view()).toMatchObject(MERGED);
    expect(await headOf(guilty)).toBe(heads[0]);
  });
});

test("a green CLA check merges nothing while the workflow awaits approval", async () => {
  const { repository, run } = await tell();
  const pr = await repository.openPull({ files: aFix("one") });
  await pr.setCheck("license/cla", "success");
  pr.addJoblessRun("action_required");
  await run();
  expect(await pr.view()).toMatchObject(held("A maintainer can approve its run"));
});

test("with no merged pull request to go by, the target's checks are expected", async () => {
  const { repository, run } = await tell();
  await repository.setCheck("develop", "test", "success");
  const pr = await repository.openPull({ files: aFix("one") });
  await pr.setCheck("lint", "success");
  await run();
  expect(await pr.view()).toMatchObject(held("The check test usually runs"));
  await pr.setCheck("test", "success");
  await run();
  expect(await pr.view()).toMatchObject(MERGED);
});

test("a check that started only after a merge is not expected before one", async () => {
  const { greenPull, run } = await tell();
  const earlier = await greenPull({ files: aFix("earlier") });
  await earlier.merge();
  await earlier.setCheck("backport", "success");
  const pr = await greenPull();
  await run();
  expect(await pr.view()).toMatchObject(MERGED);
});

test("when CI's history cannot be read, the verdict goes out, nothing merges, and the run fails", async () => {
  const { greenPull, run, tap } = await tell();
  const pr = await greenPull();
  tap.before = async ({ body }) =>
    body.includes("forcePushes") ? { status: 403, message: "No." } : undefined;
  await run(3);
  expect(await pr.view()).toMatchObject({
    ...held("could not read what CI has tested"),
    verdict: { state: "success" },
  });
});

test("a forced push does not erase a failure that Reeve has seen", async () => {
  const { repository, run, wait } = await tell();
  const pr = await repository.openPull({ files: aFix("one") });
  await pr.setCheck("test", "failure");
  await pr.push(aFix("two"));
  await pr.setCheck("lint", "success");
  await run();
  await pr.rebase({ ...aFix("one"), ...aFix("two") });
  await pr.setCheck("lint", "success");
  await run();
  wait(60);
  await run();
  expect(await pr.view()).toMatchObject(held("failed on an earlier commit"));
});

test("a workflow that could not start on the target makes it red", async () => {
  const { greenPull, repository, run } = await tell();
  const { world } = stage.fake;
  world.addRun(repository.record, {
    commit: repository.record.branches.get("develop").sha,
    app: world.app("github-actions"),
    name: "",
    conclusion: "startup_failure",
    workflow: { name: "Build", event: "push" },
    isJobless: true,
  });
  const pr = await greenPull();
  await run();
  expect(await pr.view()).toMatchObject(held("The check Build fails on develop"));
});

test.each([
  ["another account of Reeve's", "github-actions[bot]", "open"],
  ["a stranger", "stranger", "merged"],
])("a review by %s that the store does not know decides whether it was lost", async (_name, by, state) => {
  const { greenPull, run } = await tell();
  const old = await greenPull({ files: aFix("old") });
  await old.comment("<!-- reeve:review -->\n## Review", by);
  await old.close();
  const pr = await greenPull();
  await run();
  expect(await pr.view()).toMatchObject({ state });
});

test("`reeve status` passes over an ignored check, and gives an unapproved workflow to a maintainer", async () => {
  const { greenPull, command, repository } = await tell(withMerge("ignoreChecks: [nightly]"));
  const pr = await greenPull();
  await pr.setCheck("nightly", "failure");
  const status = async () => (await command(["status", `${repository.slug}#${pr.number}`, "--json"])).json();
  expect(await status()).toMatchObject({ ready: true });
  pr.addJoblessRun("action_required");
  expect(await status()).toMatchObject({ ready: false, move: "maintainer" });
});

test.each([
  ["the same patch", {}],
  ["a smaller patch", { "src/both.ts": "// On both sides.\n" }],
])(
  "a test that passes on the old head only after the update is owed on the new one, with %s",
  async (_name, both) => {
    const { greenPull, repository, run, wait } = await tell();
    const pr = await greenPull({ files: { ...aFix("own"), ...both } });
    const commit = await headOf(pr);
    await repository.commit("develop", { ...aFix("moved"), ...both });
    await run();
    const { world } = stage.fake;
    const status = { context: "slow", state: "success", description: null, url: null };
    world.setStatus(repository.record, { ...status, commit, creator: world.user("maintainer") });
    await pr.setCheck("ci", "success");
    wait(60);
    await run();
    expect(await pr.view()).toMatchObject(held("slow passed before the branch was updated"));
  },
);
