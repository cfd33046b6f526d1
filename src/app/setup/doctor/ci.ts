import type { Forge } from "../../../adapters/forge/port.ts";
import { isVerdictName } from "../../../domain/own.ts";
import { isOwnJob, STANDARD_JOB } from "../../../domain/own-job.ts";
import { type Check, CI_HISTORY_LENGTH } from "../../../domain/pull.ts";
import type { WorkflowFacts } from "./workflow.ts";

/** It is `absent` only where pull requests were seen to get no checks. */
export type CiEvidence = "found" | "absent" | "unknown";

/** By the default branch's files, the checks of the latest pull requests, open or not, and those of its last commits. */
export async function findCi(forge: Forge, { hasCiFiles, ownJobs }: WorkflowFacts): Promise<CiEvidence> {
  if (hasCiFiles) return "found";
  const isCi = (check: Check) =>
    !isVerdictName(check.name) && !ownJobs.includes(check.name) && !isOwnJob(check, STANDARD_JOB);

  let hasUncheckedPull = false;
  const recent = await (forge.pulls.recentlyUpdated?.() ?? forge.pulls.listOpen());
  for (const { number } of recent.slice(0, CI_HISTORY_LENGTH)) {
    const { checks } = await forge.pulls.snapshot(number);
    if (checks?.some(isCi)) return "found";
    hasUncheckedPull ||= checks !== undefined;
  }
  for (const { id } of await forge.files.commits(forge.repository.defaultBranch, CI_HISTORY_LENGTH)) {
    // The workflows' files have shown that none of their jobs runs on a pull request.
    if (!(await forge.ci?.checks(id))?.some((check) => !check.job && isCi(check))) continue;
    // This may be a deployment, or CI that is newer than those pull requests.
    return hasUncheckedPull ? "unknown" : "found";
  }
  return hasUncheckedPull ? "absent" : "unknown";
}
