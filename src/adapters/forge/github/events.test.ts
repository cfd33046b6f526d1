import { expect, test } from "vitest";
import { events } from "./events.ts";

const commit = "ab".repeat(20);
const repository = { full_name: "acme/widgets", default_branch: "main" };
const [PULL, COMMIT, SWEEP] = [{ kind: "pull", number: 7 }, { kind: "commit", commit }, { kind: "sweep" }];

test.each([
  ["pull_request_review", { pull_request: { number: 7 } }, PULL],
  ["issue_comment", { issue: { number: 7, pull_request: {} } }, PULL],
  ["issue_comment", { issue: { number: 7, pull_request: null } }, { kind: "issue", number: 7 }],
  [
    "merge_group",
    { merge_group: { head_sha: commit, head_ref: `refs/heads/gh-readonly-queue/main/pr-7-${commit}` } },
    PULL,
  ],
  ["merge_group", { merge_group: { head_sha: commit, head_ref: "other" } }, COMMIT],
  ["check_run", { check_run: { head_sha: commit } }, COMMIT],
  ["status", { sha: commit }, COMMIT],
  ["status", { sha: commit, branches: [{ name: `queue/pr-7-${commit}` }] }, { ...COMMIT, queued: 7 }],
  ["status", { sha: "../main" }, undefined],
  ["push", { ref: "refs/heads/main" }, SWEEP],
  ["push", { ref: "refs/heads/topic" }, undefined],
  ["label", {}, SWEEP],
  ["repository", {}, SWEEP],
  ["workflow_run", { workflow_run: { head_sha: commit } }, COMMIT],
  ["check_suite", { check_suite: { head_sha: commit } }, COMMIT],
  ["star", { issue: { number: 7 } }, undefined],
  ["pull_request", { pull_request: { number: -1 } }, undefined],
])("%s with %j", (name, payload, subject) => {
  const event = events.parse(name, { repository, ...payload });
  expect([event.repository, event.subject]).toEqual([{ owner: "acme", name: "widgets" }, subject]);
});

test.each([{ full_name: "../.." }, null])("%j is no repository", (repository) => {
  expect(events.parse("ping", { repository }).repository).toBeUndefined();
});
