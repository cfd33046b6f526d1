import { expect, test } from "vitest";
import { events } from "../../adapters/forge/github/events.ts";
import { UsageError } from "../../domain/errors.ts";
import { subjectOf } from "./event.ts";

const SHA = "ab".repeat(20);
const PULL = { kind: "pull", number: 7 };
const ISSUE = { kind: "issue", number: 7 };
const COMMIT = { kind: "commit", commit: SHA };
const [EVERYTHING, UNSAFE] = [{ kind: "sweep" }, undefined];
const pushTo = (ref) => ({ ref, repository: { default_branch: "main" } });

test.each([
  ["pull_request_target", { pull_request: { number: 7 } }, PULL],
  ["issue_comment", { issue: { number: 7, pull_request: { url: "" } } }, PULL],
  ["issue_comment", { issue: { number: 7 } }, ISSUE],
  ["issues", { issue: { number: 7, pull_request: null } }, ISSUE],
  ["workflow_run", { workflow_run: { head_sha: SHA, pull_requests: [] } }, COMMIT],
  ["workflow_run", { workflow_run: { head_sha: SHA, pull_requests: [{ number: 9 }] } }, COMMIT],
  ["check_suite", { check_suite: { head_sha: SHA } }, COMMIT],
  ["check_run", { check_run: { head_sha: SHA } }, COMMIT],
  ["status", { sha: SHA }, COMMIT],
  ["schedule", {}, EVERYTHING],
  ["workflow_dispatch", pushTo("refs/heads/main"), EVERYTHING],
  ["workflow_dispatch", pushTo("refs/heads/topic"), UNSAFE],
  ["push", pushTo("refs/heads/main"), EVERYTHING],
  ["push", pushTo("refs/heads/topic"), UNSAFE],
  ["push", { ref: "refs/heads/undefined" }, UNSAFE],
  ["push", pushTo("refs/tags/main"), UNSAFE],
  ["pull_request", { pull_request: { number: 7 } }, UNSAFE],
  ["pull_request_review", { pull_request: { number: 7 } }, UNSAFE],
  ["pull_request_review_comment", { pull_request: { number: 7 } }, UNSAFE],
  ["merge_group", { merge_group: { head_sha: SHA } }, UNSAFE],
  ["an_event_of_next_year", {}, UNSAFE],
])("%s with %j", (name, payload, work) => {
  expect(subjectOf(events, name, payload)).toEqual(work);
});

test.each([
  ["pull_request_target", {}],
  ["issues", { issue: { number: "7" } }],
  ["workflow_run", { workflow_run: { head_sha: "main" } }],
  ["status", null],
])("%s with %j is refused", (name, payload) => {
  expect(() => subjectOf(events, name, payload)).toThrow(UsageError);
});
