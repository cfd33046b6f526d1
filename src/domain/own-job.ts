import type { Check, Job } from "./pull.ts";

/** The job of GitHub Actions in which Reeve runs. */
export type OwnJob = { name: string; workflowPath: string; workflowName?: string; runId?: string };

/** As `reeve init` writes it. */
export const STANDARD_JOB: OwnJob = { name: "reeve", workflowPath: ".github/workflows/reeve.yml" };

/** The job of GitLab CI that `reeve init` writes, and the pipeline that it writes where there is none. */
export const SCHEDULED_JOB = {
  path: ".gitlab/reeve-job.yml",
  environment: "reeve",
  pipelinePath: ".gitlab-ci.yml",
  pipeline: "include:\n  - local: .gitlab/reeve-job.yml\n",
};

/** Events whose workflow no pull request can alter. */
const TRUSTED_EVENTS = new Set([
  "pull_request_target",
  "issue_comment",
  "issues",
  "workflow_run",
  "check_suite",
  "check_run",
  "status",
  "schedule",
  "workflow_dispatch",
  "repository_dispatch",
]);

export function isTrustedEvent(name: string): boolean {
  return TRUSTED_EVENTS.has(name.toLowerCase());
}

/** Whether the check is a run of Reeve's job, which neither holds a merge nor counts as CI. */
export function isOwnJob({ name, job, state, detail }: Check, own: OwnJob): boolean {
  if (!job || !(job.isWholeRun || name.toLowerCase() === own.name.toLowerCase())) return false;
  if (own.runId !== undefined && job.runId === own.runId) return true;
  const { workflow } = job;
  if (job.isWholeRun && !workflow) return false;
  if (workflow && !isSameWorkflow(workflow, own)) return false;
  if (workflow && isTrustedEvent(workflow.event)) return true;
  // A pull request may have written this job. Its pass proves nothing, but its failure stands.
  return state === "passed" || detail.toLowerCase() === "cancelled";
}

function isSameWorkflow({ path, name }: NonNullable<Job["workflow"]>, own: OwnJob): boolean {
  return path === undefined ? name !== undefined && name === own.workflowName : path === own.workflowPath;
}
