import { describe, expect, test } from "vitest";
import { failure } from "../support/github/fake.ts";
import { aGitHub } from "../support/github/fixture.ts";

describe("a snapshot", () => {
  test("is one request, and agrees with the list", async () => {
    const { forge, pr, repo, snapshot, requestsOf } = await aGitHub();
    await repo.protect("develop", { checks: ["ci"], ruleset: [{ context: "lint" }] });
    await pr.edit({ body: "First\r\nSecond" });
    await pr.setCheck("ci", "success");
    expect(await requestsOf(snapshot)).toEqual(["graphql"]);
    expect(await forge.pulls.listOpen()).toEqual([(await snapshot()).pull]);
  });

  test("asks Enterprise Server about stacks only once", async () => {
    const { snapshot, requestsOf } = await aGitHub({ enterprise: true });
    expect((await snapshot()).stacked).toBe(false);
    expect(await requestsOf(snapshot)).toEqual(["graphql"]);
  });

  test("follows every list to its end", async () => {
    const { forge, pr, repo, snapshot } = await aGitHub();
    for (let index = 0; index < 205; index++) {
      await pr.comment(`Comment ${index}`);
      await pr.review("comment");
      await pr.setCheck(`check ${index}`, "success");
      await pr.close();
      await pr.reopen();
      await repo.openPull({ files: { "b.txt": "new\n" } });
    }
    const { comments, reviews, checks, reopenedBy } = await snapshot();
    expect([comments, reviews, checks, reopenedBy].map((list) => list.length)).toEqual([205, 205, 205, 205]);
    expect(comments.at(-1).body).toBe("Comment 204");
    expect(await forge.pulls.listOpen()).toHaveLength(206);
  });

  test("knows bots, deleted accounts, deleted forks and unfinished reviews", async () => {
    const { pr, world, snapshot } = await aGitHub();
    world.comment(pr.record, world.user("helper[bot]"), "Beep");
    world.review(pr.record, {
      author: world.user("maintainer"),
      state: "PENDING",
      body: "",
      commit: pr.record.head.sha,
    });
    world.user("writer").deleted = true;
    pr.record.headRepository = null;
    expect(await snapshot()).toMatchObject({
      pull: { author: null, headRepository: null },
      comments: [{ author: { login: "helper[bot]", isBot: true } }],
      reviews: [],
    });
  });

  test.each([
    ["no protection", {}, {}, { protection: "satisfied", conflicts: "none", stacked: false }],
    ["a missing check", { checks: ["ci"] }, {}, { protection: "blocked" }],
    ["a missing approval", { approvals: 1 }, {}, { protection: "blocked" }],
    ["a moved target", { upToDate: true }, {}, { protection: "behind" }],
    ["no answer yet", {}, { computing: true }, { protection: "unknown", conflicts: "unknown" }],
  ])("with %s", async (_name, rules, state, expected) => {
    const { pr, repo, snapshot } = await aGitHub();
    await repo.protect("develop", rules);
    await repo.commit("develop", { "other.txt": "new\n" });
    Object.assign(pr.record, state);
    expect(await snapshot()).toMatchObject(expected);
  });
});

describe("checks", () => {
  test.each([
    ["success", "passed"],
    ["neutral", "passed"],
    ["skipped", "failed"],
    ["cancelled", "failed"],
    ["startup_failure", "failed"],
    ["timed_out", "failed"],
    [null, "pending"],
  ])("after a failure, an attempt that is %s leaves it %s", async (conclusion, state) => {
    const { pr, snapshot } = await aGitHub();
    pr.addRun("test", "failure");
    pr.addRun("test", conclusion);
    expect((await snapshot()).checks).toMatchObject([{ name: "test", kind: "run", state }]);
  });

  test.each([
    ["awaits approval", "action_required", { state: "pending", detail: "awaiting approval" }],
    ["could not start", "startup_failure", { state: "failed" }],
    ["is still queued", null, { state: "pending" }],
  ])("a workflow run with no job that %s is a check", async (_name, conclusion, expected) => {
    const { pr, snapshot } = await aGitHub();
    pr.addJoblessRun(conclusion);
    expect((await snapshot()).checks).toMatchObject([{ name: "CI", ...expected }]);
  });

  test.each([
    ["failed in a job whose namesake passed", "failure", "failed"],
    ["has jobs still to come", null, "pending"],
  ])("a workflow run that %s is a check beside its green job", async (_name, conclusion, state) => {
    const { pr, snapshot } = await aGitHub();
    pr.addRun("test", "success", { name: "CI", event: "pull_request", conclusion });
    expect((await snapshot()).checks).toMatchObject([{ state: "passed" }, { name: "CI", state }]);
  });

  test("an attempt that is under way remembers the failure before it", async () => {
    const { pr, snapshot } = await aGitHub();
    for (const conclusion of ["failure", "cancelled", null]) pr.addRun("test", conclusion);
    expect((await snapshot()).checks).toMatchObject([{ state: "pending", lastFailedAt: expect.any(String) }]);
  });

  test("a newer run of a workflow replaces one that awaited approval", async () => {
    const { pr, snapshot } = await aGitHub();
    pr.addJoblessRun("action_required", { name: "CI", event: "pull_request", runId: 1 });
    pr.addRun("test", "success", { name: "CI", event: "pull_request", runId: 2 });
    expect((await snapshot()).checks).toMatchObject([{ name: "test", state: "passed" }]);
  });

  test.each([true, false])(
    "one name in other workflows and events is kept apart (readable: %s)",
    async (readable) => {
      const { pr, world, snapshot } = await aGitHub();
      if (!readable) world.forbidden.add("CheckSuite.workflowRun");
      pr.addRun("test", "failure", { name: "CI", event: "push" });
      pr.addRun("test", "success", { name: "CI", event: "pull_request" });
      pr.addRun("test", "success", { name: "Docs", event: "push" });
      expect((await snapshot()).checks.map(({ state }) => state)).toEqual(["failed", "passed", "passed"]);
    },
  );

  test.each(["Commit.statusCheckRollup", "CheckRun.name", "Commit.checkSuites"])(
    "are unknown when %s is forbidden",
    async (field) => {
      const { pr, world, snapshot } = await aGitHub();
      pr.addRun("test", "failure");
      world.forbidden.add(field);
      expect((await snapshot()).checks).toBeUndefined();
    },
  );

  test("are those of the head when the list of commits lags", async () => {
    const { fake, pr, snapshot } = await aGitHub();
    await pr.setCheck("ci", "success");
    const head = await pr.push({ "a.txt": "three\n" });
    fake.intercept("graphql", async (proceed) => {
      const reply = await proceed().json();
      const contexts = { nodes: [], pageInfo: { hasNextPage: false, endCursor: null } };
      reply.data.repository.pullRequest.commits.nodes = [
        { commit: { oid: "0", statusCheckRollup: { contexts } } },
      ];
      return Response.json(reply);
    });
    await pr.setCheck("ci", "failure");
    expect(await snapshot()).toMatchObject({ pull: { head }, checks: [{ state: "failed" }] });
  });

  test.each(["token", "app"])("required ones come from protection and rulesets, as %s", async (as) => {
    const { repo, world, snapshot } = await aGitHub({ as });
    await repo.protect("develop", {
      checks: ["ci"],
      ruleset: [{ context: "ci" }, { context: "lint", integrationId: 7 }],
    });
    expect((await snapshot()).requiredChecks).toEqual([{ name: "ci" }, { name: "lint", appId: "7" }]);
    world.forbidden.add("Ref.rules");
    expect((await snapshot()).requiredChecks).toBeUndefined();
  });

  test("any other forbidden field fails the snapshot", async () => {
    const { world, snapshot } = await aGitHub();
    world.forbidden.add("PullRequest.reviewDecision");
    await expect(snapshot()).rejects.toMatchObject({ name: "ServiceError", transient: false });
  });
});

describe("what changed since a comment", () => {
  const unreadable = ({ fake }) => fake.intercept("repos/list-activities", () => failure(403, "No"));
  const pushInSameSecond = ({ world, pr }) => {
    world.clock.frozen = true;
    return pr.push({ "a.txt": "three\n" });
  };
  const pushAndPushBack = ({ pr, repo, world }) => {
    const { head, headBranch } = pr.record;
    pr.forcePush({ "a.txt": "three\n" });
    world.push(repo.record, headBranch, head, { force: true });
  };
  test.each([
    ["nothing", () => {}, {}],
    ["a push", ({ pr }) => pr.push({ "a.txt": "three\n" }), { head: true }],
    ["a push that was undone", pushAndPushBack, { head: true }],
    ["a push in the same second", pushInSameSecond, { head: undefined }],
    ["an unreadable log", unreadable, { head: undefined }],
    ["a reopening", ({ pr }) => pr.close().then(() => pr.reopen()), { head: undefined }],
    ["a retarget", ({ pr }) => pr.edit({ base: "main" }), { base: true }],
    ["a new title", ({ pr }) => pr.edit({ title: "Other" }), { description: true }],
    ["a new body", ({ pr }) => pr.edit({ body: "Other" }), { description: true }],
  ])("%s", async (_name, act, expected) => {
    const github = await aGitHub();
    await github.pr.edit({ title: "Earlier", body: "Earlier" });
    await github.pr.comment("/reeve approve");
    await act(github);
    const { pull, comments } = await github.snapshot();
    expect(await github.forge.pulls.changedSince(pull, comments[0])).toStrictEqual({
      head: false,
      base: false,
      description: false,
      ...expected,
    });
  });
});
