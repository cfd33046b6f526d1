import type { PullRequest } from "../../domain/pull.ts";
import type { CommitOutcome } from "./port.ts";
import { refused } from "./refusals.ts";

/** What a forge says now of a pull request's branch. */
type Branch = {
  isOpen: boolean;
  tip: string | undefined;
  isDefault: boolean;
  isProtected: boolean;
  /** It is in this repository, or its author allows edits by maintainers. */
  allowsEdits: boolean;
};

export const NO_BRANCH = refused("Reeve cannot find its branch, which may be in a deleted or private fork.");

/** Reeve's account may have the right to bypass a protection, so this is not left to the forge. */
export function obstacleOn(
  branch: Branch,
  pull: PullRequest,
  setting = "Allow edits from maintainers",
): CommitOutcome | undefined {
  if (!branch.isOpen) return refused("The pull request is no longer open.");
  if (branch.isDefault) return refused("Its branch is the default branch of its repository.");
  if (!branch.allowsEdits)
    return refused(`Its branch is in a fork, and "${setting}" is off on this pull request.`);
  if (branch.tip === undefined) return NO_BRANCH;
  if (branch.isProtected) return refused("Its branch is protected.");
  return branch.tip === pull.head ? undefined : { result: "moved" };
}
