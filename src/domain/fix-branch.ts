import { comesFrom, type PullRequest, type Repository } from "./pull.ts";

const FIX_BRANCH = /^reeve\/fix-([1-9]\d{0,8})(?:-\d+)?$/;

/** `attempt` counts from 1. A branch is never used twice, so that nothing has to be forced. */
export function fixBranch(issue: number, attempt: number): string {
  return `reeve/fix-${issue}${attempt > 1 ? `-${attempt}` : ""}`;
}

/**
 * The issue that a pull request of Reeve's own making fixes. It goes by the branch, which only someone with write
 * access can make and nobody can edit away, whichever account `reeve fix` ran under.
 */
export function fixedIssue(pull: PullRequest, repository: Repository): number | undefined {
  const number = comesFrom(pull, repository) ? FIX_BRANCH.exec(pull.headBranch)?.[1] : undefined;
  return number === undefined ? undefined : Number(number);
}
