import type { Repository } from "../domain/pull.ts";
import { isProductionBranch } from "../policy/branches.ts";
import type { Policy } from "../policy/schema.ts";

const LASTING_BRANCH = /^(dev|develop|development|next|staging|releases?(\/.*|[_-]v?\d.*)?)$/i;

/** A pull request from such a branch is a release: the branch lives on, and is nobody's to update. */
export function isLasting(branch: string, { defaultBranch }: Repository, { merge }: Policy): boolean {
  return (
    branch === defaultBranch ||
    LASTING_BRANCH.test(branch) ||
    isProductionBranch(branch) ||
    merge.branches.includes(branch)
  );
}
