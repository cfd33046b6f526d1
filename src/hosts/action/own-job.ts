import type { Forge } from "../../adapters/forge/port.ts";
import type { Host } from "../../app/host.ts";
import { isOwnJob, type OwnJob, STANDARD_JOB } from "../../domain/own-job.ts";
import type { Check, CiHistory } from "../../domain/pull.ts";

export function ownJobOf(env: Host["env"]): OwnJob {
  return {
    name: env.REEVE_JOB_NAME?.trim() || env.GITHUB_JOB || STANDARD_JOB.name,
    // The variable reads OWNER/REPO/PATH@REF.
    workflowPath:
      /^[^/]+\/[^/]+\/([^@]+)/.exec(env.GITHUB_WORKFLOW_REF ?? "")?.[1] ?? STANDARD_JOB.workflowPath,
    workflowName: env.GITHUB_WORKFLOW,
    runId: env.GITHUB_RUN_ID,
  };
}

/** The job is still running whenever Reeve looks, so the loop is not shown it. */
export function withoutOwnJob(forge: Forge, own: OwnJob): Forge {
  const others = (checks: Check[]) => checks.filter((check) => !isOwnJob(check, own));
  const { ci } = forge;
  const inHistory = ({ earlierHeads, merged, target, ...rest }: CiHistory) => ({
    earlierHeads: earlierHeads.map(others),
    merged: merged.map(others),
    target: target.map(others),
    ...rest,
  });
  const snapshot = async (number: number) => {
    const whole = await forge.pulls.snapshot(number);
    return { ...whole, checks: whole.checks && others(whole.checks) };
  };
  return {
    ...forge,
    pulls: { ...forge.pulls, snapshot },
    ci: ci && { ...ci, history: (pull) => ci.history(pull).then(inHistory) },
  };
}
