import { expect, test } from "vitest";
import { failure } from "../support/github/fake.ts";
import { aGitHub } from "../support/github/fixture.ts";

const refusal = (words) => ({ done: false, refusal: expect.stringMatching(words) });

async function aQueue(rules = {}) {
  const github = await aGitHub();
  const { repo, pr, forge } = github;
  await repo.protect("develop", { queue: true, checks: ["ci"], ...rules });
  await pr.setCheck("ci", "success");
  const merge = (pull = pr) =>
    forge.merges.merge(pull.number, { head: pull.record.head.sha, base: "develop", method: "squash" });
  /** Acts between the adapter's last look and its mutation. */
  const beforeMutation = (act) => {
    github.fake.intercept("graphql", (proceed) => proceed());
    github.fake.intercept("graphql", async (proceed) => (await act()) ?? proceed());
  };
  return { ...github, merge, beforeMutation };
}

test("it is queued once, shows its group in the one request, and lands when that passes", async () => {
  const { repo, pr, forge, merge, snapshot, requestsOf, fake } = await aQueue({ upToDate: true });
  await repo.commit("develop", { "b.txt": "new\n" });
  expect(await snapshot()).toMatchObject({ protection: "satisfied", queue: { isEnabled: true } });
  expect([await merge(), await merge()]).toEqual([{ result: "queued" }, { result: "queued" }]);
  expect(fake.requests.filter(({ isWrite }) => isWrite)).toHaveLength(1);

  pr.setGroupCheck("ci", "pending");
  pr.record.computing = true;
  repo.advanceQueue();
  expect(await requestsOf(snapshot)).toEqual(["graphql"]);
  const { queue, ...rest } = await snapshot();
  expect(rest).toMatchObject({ protection: "satisfied", conflicts: "none", checks: [{ state: "passed" }] });
  expect(queue.entry.groupChecks).toMatchObject([{ name: "ci", state: "pending" }]);
  const report = { name: "Agent Review Verdict", state: "success", summary: "Fine", details: "", url: "" };
  await forge.checks.publish(queue.entry.groupCommit, report);
  expect(await pr.view()).toMatchObject({
    isQueued: true,
    groupVerdict: { state: "success" },
    verdict: undefined,
  });

  pr.setGroupCheck("ci", "success");
  repo.advanceQueue();
  expect((await snapshot()).ending).toMatchObject({ commit: queue.entry.groupCommit, by: forge.self });
  expect(await forge.merges.dequeue(pr.number)).toEqual(refusal(/merged already/));
});

test("it never jumps the queue, and gets a new group when the one ahead is ejected", async () => {
  const { repo, pr, merge, snapshot } = await aQueue();
  const ahead = await repo.openPull({ files: { "b.txt": "new\n" } });
  await ahead.setCheck("ci", "success");
  await merge(ahead);
  await merge();
  pr.setGroupCheck("ci", "success");
  repo.advanceQueue();
  expect(await pr.view()).toMatchObject({ state: "open", isQueued: true });
  ahead.setGroupCheck("ci", "failure");
  repo.advanceQueue();
  expect(await ahead.view()).toMatchObject({ state: "open", isQueued: false });
  expect((await snapshot()).queue.entry.groupChecks).toEqual([]);
});

test("a group that is not built, or not readable, has no checks to go by", async () => {
  const { pr, merge, snapshot, world } = await aQueue();
  await merge();
  world.forbidden.add("Commit.statusCheckRollup");
  expect((await snapshot()).queue.entry).toEqual({ groupCommit: expect.any(String), groupChecks: undefined });
  pr.record.queueEntry.group = undefined;
  expect((await snapshot()).queue.entry).toStrictEqual({ groupCommit: undefined, groupChecks: undefined });
});

test("a push just before it is queued keeps it out", async () => {
  const { pr, merge, beforeMutation } = await aQueue();
  beforeMutation(async () => {
    await pr.push({ "a.txt": "unread\n" });
    await pr.setCheck("ci", "success");
  });
  expect(await merge()).toEqual({ result: "moved" });
  expect((await pr.view()).isQueued).toBe(false);
});

test("a missing check or permission is a refusal, and a failure rejects", async () => {
  const { pr, merge, world, beforeMutation } = await aQueue();
  beforeMutation(() => Response.json({ errors: [{ message: "Something went wrong" }] }));
  await expect(merge()).rejects.toMatchObject({ transient: true });
  world.forbidden.add("Mutation.enqueuePullRequest");
  expect(await merge()).toEqual({ result: "refused", refusal: expect.stringMatching(/write access/) });
  await pr.setCheck("ci", "failure");
  expect(await merge()).toEqual({ result: "refused", refusal: expect.stringMatching(/never bypasses/) });
});

test("it is taken out, unless the queue gets there first", async () => {
  const { repo, pr, forge, merge, beforeMutation } = await aQueue();
  await merge();
  expect(await forge.merges.dequeue(pr.number)).toEqual({ done: true });
  expect((await pr.view()).isQueued).toBe(false);
  await merge();
  pr.setGroupCheck("ci", "success");
  beforeMutation(() => repo.advanceQueue());
  expect(await forge.merges.dequeue(pr.number)).toEqual(refusal(/merged already/));
});

test("a server too old for queues and stacks is asked about them once", async () => {
  const { world, forge, pr, snapshot, requestsOf } = await aGitHub({ enterprise: true });
  world.unknownFields.add("isMergeQueueEnabled").add("mergeQueueEntry");
  expect((await snapshot()).queue).toEqual({ isEnabled: false });
  expect(await requestsOf(snapshot)).toEqual(["graphql"]);
  const request = { head: pr.record.head.sha, base: "develop", method: "squash" };
  expect(await forge.merges.merge(pr.number, request)).toEqual({ result: "merged" });
});

test("a fork is updated only if it allows edits, and a failure is no refusal", async () => {
  const { repo, forge, fake } = await aGitHub();
  const pull = await repo.openPull({ files: { "b.txt": "new\n" }, by: "stranger" });
  await repo.commit("develop", { "c.txt": "new\n" });
  const update = () => forge.merges.updateBranch(pull.number, pull.record.head.sha);
  expect(await update()).toEqual(refusal(/allow edits by maintainers/));
  pull.record.allowsEdits = true;
  fake.intercept("pulls/update-branch", () => failure(502, "Bad Gateway"));
  await expect(update()).rejects.toMatchObject({ transient: true });
  expect(await update()).toEqual({ done: true });
  expect(pull.record.head.parents).toHaveLength(2);
});
