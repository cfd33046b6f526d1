import { BY_APPROVAL, type Condition, pass, wait } from "../../domain/condition.ts";
import { hasOwnCommits } from "../own-commits.ts";
import type { GateFacts } from "./facts.ts";

/** One model's approval of another's patch is no second pair of eyes. */
export function ownFix({ isFix, record, isApprovedByPerson, approvedAt, policy }: GateFacts): Condition {
  if (!isFix && !hasOwnCommits(record)) return pass("own-fix", "Reeve did not write it.");
  const wrote = isFix ? "Reeve wrote it" : "Reeve wrote part of it";
  if (isApprovedByPerson || approvedAt !== undefined)
    return pass("own-fix", `${wrote}, and a person has approved this commit.`);
  return policy.fix.needsApproval
    ? wait("own-fix", `${wrote}, so someone with write access must approve this commit.`, {
        ...BY_APPROVAL,
        needs: "review",
      })
    : pass("own-fix", "The policy lets Reeve's own fixes merge with no person.");
}
