import { expect, test } from "vitest";
import { isOwnJob, STANDARD_JOB } from "./own-job.ts";

const OWN = { ...STANDARD_JOB, workflowName: "Reeve", runId: "9" };
const [PASSED, CANCELLED, FAILED] = [
  { state: "passed", detail: "SUCCESS" },
  { state: "failed", detail: "CANCELLED" },
  { state: "failed", detail: "FAILURE" },
];
const of = (workflow = {}, runId = "8") => ({
  job: {
    runId,
    workflow: { path: OWN.workflowPath, name: "Reeve", event: "pull_request_target", ...workflow },
  },
});
const unread = (runId) => ({ job: { runId, workflow: undefined } });

test.each([
  ["this run", of({}, "9"), true],
  ["this run, where workflows cannot be read", unread("9"), true],
  ["another run that is waiting", of(), true],
  ["an earlier run that failed", { ...of({ event: "issue_comment" }), ...FAILED }, true],
  ["a run whose file is not given", of({ path: undefined }), true],
  ["a cancelled run on a review", { ...of({ event: "pull_request_review" }), ...CANCELLED }, true],
  ["a pass that a pull request may have written", { ...of({ event: "pull_request" }), ...PASSED }, true],
  ["an earlier pass, where workflows cannot be read", { ...unread("8"), ...PASSED }, true],
  ["a failure, where workflows cannot be read", { ...unread("8"), ...FAILED }, false],
  [
    "a failure that a pull request wrote into the file",
    { ...of({ event: "pull_request" }), ...FAILED },
    false,
  ],
  ["an unfinished job that a push wrote into the file", of({ event: "push" }), false],
  ["a namesake in another file", { ...of({ path: ".github/workflows/other.yml" }), ...CANCELLED }, false],
  ["another job of this run", { ...of({}, "9"), name: "test" }, false],
  ["another App's check of that name", PASSED, false],
])("%s", (_name, changes, isOwn) => {
  const check = { name: "reeve", kind: "run", state: "pending", detail: "QUEUED", summary: "", ...changes };
  expect(isOwnJob(check, OWN)).toBe(isOwn);
});
