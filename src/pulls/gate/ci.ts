// Which checks count as CI, and what they show.
import { type Identity, isOwnCheck } from "../../domain/own.ts";
import { isOwnJob, STANDARD_JOB } from "../../domain/own-job.ts";
import type { Check, PullSnapshot, RequiredCheck } from "../../domain/pull.ts";
import type { PullState } from "../../domain/pull-state.ts";
import { isIgnored, withoutEvent } from "../../domain/required-checks.ts";
import type { Policy } from "../../policy/schema.ts";

export type CheckFacts = { snapshot: PullSnapshot; policy: Policy; identity: Identity };

const workflowOf = ({ job }: Check) => job?.workflow?.path ?? job?.workflow?.name;

/** The same for one job, whether it ran for a push or for a pull request. */
export const jobKey = (check: Check) => JSON.stringify([workflowOf(check), withoutEvent(check)]);

/** The same for one job and one event. */
export const checkKey = (check: Check) =>
  JSON.stringify([workflowOf(check), check.job?.workflow?.event, check.name.toLowerCase()]);

/** Whether `other` runs what `check` does. A workflow that could not even start is mended by any of its jobs. */
export function isSameJob(check: Check, other: Check): boolean {
  return check.job?.isWholeRun ? workflowOf(check) === workflowOf(other) : jobKey(check) === jobKey(other);
}

/** It ran and passed. A skipped or neutral check holds nothing, and proves nothing. */
export function hasPassed({ state, detail }: Check): boolean {
  return state === "passed" && detail !== "skipped" && detail !== "neutral";
}

/** It ran and failed. One that was cancelled for a newer commit has no result. */
export const hasFailed = ({ state, detail }: Check) => state === "failed" && detail !== "cancelled";

/** Zero where the forge gives none. */
export const timeOf = (time: string | undefined) => Date.parse(time ?? "") || 0;

/** Whether a job of GitHub Actions ran for one of these events. Any other check may have. */
export function ranFor(events: string[], { job }: Check): boolean {
  return !job?.workflow || events.includes(job.workflow.event.toLowerCase());
}

/** An attempt with no result stands for the failure that came before it. */
export function withLastResult<T extends Check>(check: T): T {
  return check.lastFailedAt
    ? { ...check, state: "failed", detail: "failure", updatedAt: check.lastFailedAt }
    : check;
}

/** The newest pass or failure of each check. Of two in one second, the failure. */
export function lastResults<T extends Check>(checks: T[]): T[] {
  const results = [...checks.filter(hasPassed), ...checks.map(withLastResult).filter(hasFailed)];
  const oldestFirst = results.toSorted((one, other) => timeOf(one.updatedAt) - timeOf(other.updatedAt));
  return [...new Map(oldestFirst.map((check) => [checkKey(check), check])).values()];
}

export function requiredChecks(
  { requiredChecks = [] }: Pick<PullState, "requiredChecks">,
  merge: Pick<Policy["merge"], "requiredChecks"> | undefined,
): RequiredCheck[] {
  return [...requiredChecks, ...(merge?.requiredChecks ?? []).map((name) => ({ name }))];
}

/** Without Reeve's verdict, which would wait on itself, the Action's job, and what the policy ignores. */
export function countedChecks(
  checks: Check[],
  facts: Omit<CheckFacts, "snapshot"> & { snapshot: Pick<PullState, "requiredChecks"> },
): Check[] {
  const required = requiredChecks(facts.snapshot, facts.policy.merge);
  return checks.filter(
    (check) =>
      !isOwnCheck(check, facts.identity) &&
      !isOwnJob(check, STANDARD_JOB) &&
      !isIgnored(check, facts.policy.merge.ignoreChecks, required),
  );
}

export const headChecks = (facts: CheckFacts) => countedChecks(facts.snapshot.checks ?? [], facts);
