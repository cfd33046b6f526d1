import { type Account, isSameAccount } from "./account.ts";
import { marker } from "./own.ts";
import { comesFrom, type PullRequest, type Repository } from "./pull.ts";

/** The first line of the description of a revert that Reeve opens. */
export const REVERT_MARKER = marker("revert");

/** Where Reeve names the branch. `attempt` counts from 1: none is used twice, so nothing has to be forced. */
export function revertBranch(number: number, attempt: number): string {
  return `reeve/revert-${number}${attempt > 1 ? `-${attempt}` : ""}`;
}

/**
 * Whether Reeve opened it to undo another. It goes by the branch, which takes write access to make. GitHub names
 * that itself, just as for a person who presses its button, so there the author or the marker has to tell.
 */
export function isOwnRevert(pull: PullRequest, forge: { repository: Repository; self: Account }): boolean {
  if (!comesFrom(pull, forge.repository)) return false;
  if (/^reeve\/revert-\d+(-\d+)?$/.test(pull.headBranch)) return true;
  const isReeves = isSameAccount(pull.author, forge.self) || pull.body.startsWith(REVERT_MARKER);
  return isReeves && /^revert-\d+-/.test(pull.headBranch);
}
