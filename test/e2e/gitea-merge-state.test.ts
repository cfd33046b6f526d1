import { expect, test } from "vitest";
import { openGitea } from "../../src/adapters/forge/gitea/open.ts";
import { PAGE_CAP } from "../support/gitea/server.ts";
import { useGitea } from "../support/gitea/use-gitea.ts";

const setUp = useGitea();

test("pull requests, reviews and labels are read past the server's page cap", async () => {
  const { stage, repo, pull, forge, api, look } = await setUp();
  const count = PAGE_CAP + 2;
  await stage.cast.stranger.call("POST", `/repos/${repo.slug}/pulls/${pull.number}/reviews`, {
    body: "Pending.",
  });
  for (let index = 0; index < count; index++) {
    await api("POST", "/branches", { new_branch_name: `release/${index}`, old_ref_name: "main" });
    await pull.withSameHead(`release/${index}`);
    await pull.review("comment");
    await api("POST", "/labels", { name: `label ${index}`, color: "ffffff" });
  }
  const open = await forge.pulls.listOpen();
  expect(open.map(({ number }) => number)).toEqual(
    Array.from({ length: count + 1 }, (_, index) => index + 1),
  );
  expect((await forge.pulls.snapshot(count)).protection).toBe("satisfied");
  expect((await look()).reviews).toHaveLength(count);
  await forge.labels.add({ kind: "pull", number: pull.number }, [
    { name: `label ${count - 1}`, color: "000000", description: "" },
  ]);
  expect(await stage.cast.maintainer.list(`/repos/${repo.slug}/labels`)).toHaveLength(count);
});

test("a skipped status passes, and a warning does not", async () => {
  const { pull, api, look } = await setUp();
  const { head } = await pull.view();
  for (const state of ["skipped", "warning", "error"]) {
    await api("POST", `/statuses/${head}`, { context: state, state });
  }
  expect((await look()).checks.map(({ state }) => state)).toEqual(["passed", "failed", "failed"]);
});

test("a draft is in conflict only when both sides changed the same lines", async () => {
  const { repo, pull, look } = await setUp({ "a.txt": "1\n2\n3\n4\n" }, { "a.txt": "one\n2\n3\n4\n" });
  await pull.edit({ draft: true });
  await repo.commit("develop", { "a.txt": "1\n2\n3\nfour\n" });
  expect((await look()).conflicts).toBe("unknown");
  await repo.commit("develop", { "a.txt": "uno\n2\n3\nfour\n" });
  expect((await look()).conflicts).toBe("some");
});

const pass = (name) => (scene) => scene.pull.setCheck(name, "success");
const checks = (...contexts) => ({ enable_status_check: true, status_check_contexts: contexts });
const askForReview = ({ api }) => api("POST", "/pulls/1/requested_reviewers", { reviewers: ["maintainer"] });
const approveThenPush = async ({ pull }) => {
  await pull.review("approve");
  await pull.push({ "a.txt": "three\n" });
};

test.each([
  ["a matched glob", checks("ci / * (push)"), pass("ci / a/b (push)"), "satisfied"],
  ["a matched choice", checks("{build,test}-?"), pass("test-1"), "satisfied"],
  ["an unmatched glob", checks("ci / *"), pass("other"), "blocked", /has to pass/],
  ["no check where any is required", checks(), undefined, "blocked", /has to pass/],
  ["a protected file", { protected_file_patterns: "b;*.TXT" }, undefined, "blocked", /protected files\.$/],
  ["another protected file", { protected_file_patterns: "*" }, undefined, "satisfied"],
  ["a merge allowlist", { enable_merge_whitelist: true }, undefined, "blocked", /allowlist/],
  ["an awaited review", { block_on_official_review_requests: true }, askForReview, "blocked", /reviewer/],
  [
    "a rejection",
    { block_on_rejected_reviews: true },
    ({ pull }) => pull.review("request-changes"),
    "blocked",
    /reviewer/,
  ],
  [
    "a stale approval",
    { required_approvals: 1, ignore_stale_approvals: true },
    approveThenPush,
    "blocked",
    /Get the/,
  ],
  [
    "an outdated branch",
    { block_on_outdated_branch: true },
    ({ repo }) => repo.commit("develop", { "b.txt": "b\n" }),
    "behind",
    /Update the branch/,
  ],
])("protection agrees with Gitea's own answer on %s", async (_name, rule, act, expected, cure) => {
  const scene = await setUp();
  await scene.api("POST", "/branch_protections", { rule_name: "dev*", enable_push: true, ...rule });
  await act?.(scene);
  const { pull, protection } = await scene.look();
  expect(protection).toBe(expected);
  expect(
    await scene.forge.merges.merge(pull.number, { head: pull.head, base: pull.base, method: "squash" }),
  ).toEqual(cure ? { result: "refused", refusal: expect.stringMatching(cure) } : { result: "merged" });
});

test("a merge waits out a busy Gitea, names a forbidden method, and can be repeated", async () => {
  const { pull, api, through } = await setUp();
  const request = { head: (await pull.view()).head, base: "develop", method: "squash" };
  let busyReplies = Number.POSITIVE_INFINITY;
  const busy = JSON.stringify({ message: "Please try again later" });
  const { forge } = await through(
    ({ method }, reply) => method === "POST" && busyReplies-- > 0 && reply.writeHead(405).end(busy),
  );
  expect(await forge.merges.merge(pull.number, request)).toEqual({ result: "later" });
  busyReplies = 1;
  await api("PATCH", "", { has_pull_requests: true, allow_rebase: false });
  expect(await forge.merges.merge(pull.number, { ...request, method: "rebase" })).toMatchObject({
    refusal: expect.stringContaining("Allow that merge method"),
  });
  expect(await forge.merges.merge(pull.number, request)).toEqual({ result: "merged" });
  expect(await forge.merges.merge(pull.number, request)).toEqual({ result: "merged" });
});

test("approving one's own pull request, and dismissing another's review, are refused", async () => {
  const { stage, pull, address, forge, look } = await setUp();
  const asAuthor = await openGitea({ ...address, token: stage.cast.writer.token });
  const review = { commit: (await pull.view()).head, stance: "approve", body: "" };
  expect(await asAuthor.reviews.submit(pull.number, review)).toEqual({
    done: false,
    refusal: expect.stringContaining("an account of its own"),
  });
  await pull.review("request-changes");
  const [{ id }] = (await look()).reviews;
  expect(await forge.reviews.dismiss(pull.number, id, "No.")).toMatchObject({ done: false });
});

test("a pull request that was closed with its fork can still be read", async () => {
  const { stage, repo, forge } = await setUp();
  const orphan = await repo.openPull({ files: { "b.txt": "b\n" }, by: "stranger" });
  const { head } = await orphan.view();
  await stage.cast.stranger.call("DELETE", `/repos/stranger/${forge.repository.name}`);
  const { pull } = await forge.pulls.snapshot(orphan.number);
  expect(pull).toMatchObject({ state: "closed", head, headRepository: null });
  expect((await forge.pulls.change(pull)).diff.files).toMatchObject([{ path: "b.txt" }]);
});
