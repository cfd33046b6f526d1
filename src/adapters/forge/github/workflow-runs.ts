import { z } from "zod";
import { AWAITING_APPROVAL, type Check, type Job } from "../../../domain/pull.ts";
import { type Attempt, newestAttempts } from "./attempts.ts";
import { runStateOf } from "./vocabulary.ts";

/** Each run of a workflow is a check suite. */
export const SUITE_FIELDS = `id createdAt app { databaseId slug }
  workflowRun { databaseId event file { path } workflow { id name } }`;

export const SuiteNode = z.object({
  id: z.string(),
  createdAt: z.string(),
  app: z.object({ databaseId: z.number(), slug: z.string() }).nullable(),
  workflowRun: z
    .object({
      databaseId: z.number().nullish(),
      event: z.string(),
      file: z.object({ path: z.string() }).nullish(),
      workflow: z.object({ id: z.string(), name: z.string().optional() }),
    })
    .nullable(),
});
type SuiteNode = z.infer<typeof SuiteNode>;

export const RunNode = SuiteNode.extend({ status: z.string(), conclusion: z.string().nullable() });
export type RunNode = z.infer<typeof RunNode>;

export const ACTIONS = "github-actions";
export const isActions = ({ app }: SuiteNode) => app?.slug === ACTIONS;

/** What the attempts of one check share. Where the workflow cannot be read, one's pass must not hide another's failure. */
export function originOf(suite: SuiteNode): unknown {
  const { id, app, workflowRun } = suite;
  if (workflowRun) return [workflowRun.event, workflowRun.workflow.id];
  return !app || isActions(suite) ? id : null;
}

export function jobOf({ workflowRun: run }: SuiteNode, url: string | null): Job {
  return {
    runId: run?.databaseId?.toString() ?? /\/actions\/runs\/(\d+)/.exec(url ?? "")?.[1],
    workflow: run ? { path: run.file?.path, name: run.workflow.name, event: run.event } : undefined,
  };
}

/**
 * A check for each workflow run that has not passed, though none of its jobs shows that: it awaits
 * approval, could not start, has jobs still to come, or failed in a job whose namesake passed.
 */
export function unshownRuns(suites: RunNode[], jobs: Attempt[]): Check[] {
  const shown = new Set(jobs.map(({ suite, check }) => `${suite} ${check.state}`));
  // Other Apps are given a suite for every push, and may never use it.
  const runs = suites.filter(isActions).map((suite) => ({
    key: JSON.stringify(originOf(suite)),
    order: Date.parse(suite.createdAt),
    check: checkOf(suite),
    run: suite,
  }));
  return newestAttempts(runs)
    .filter(({ check, run }) => check.state !== "passed" && !shown.has(`${run.id} ${check.state}`))
    .filter(({ check, run }) => run.workflowRun || check.detail !== "cancelled")
    .map(({ check }) => check);
}

function checkOf(suite: RunNode): Check {
  const isWaiting = suite.conclusion === "ACTION_REQUIRED";
  return {
    name: suite.workflowRun?.workflow.name ?? "GitHub Actions",
    kind: "run",
    ...(isWaiting
      ? { state: "pending", detail: AWAITING_APPROVAL }
      : runStateOf(suite.status, suite.conclusion)),
    summary: "",
    startedAt: suite.createdAt,
    job: { ...jobOf(suite, null), isWholeRun: true },
  };
}
