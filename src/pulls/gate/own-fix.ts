import { BY_APPROVAL, type Condition, pass, wait } from "../../domain/condition.ts";
import type { GateFacts } from "./facts.ts";

/** One model's approval of another's patch is no second pair of eyes. */
export function ownFix({ isFix, isApprovedByPerson, approvedAt, policy }: GateFacts): Condition {
  if (!isFix) return pass("own-fix", "Reeve did not write it.");
  if (isApprovedByPerson || approvedAt !== undefined)
    return pass("own-fix", "Reeve wrote it, and a person has approved this commit.");
  return policy.fix.needsApproval
    ? wait("own-fix", "Reeve wrote it, so someone with write access must approve this commit.", {
        ...BY_APPROVAL,
        needs: "review",
      })
    : pass("own-fix", "The policy lets Reeve's own fixes merge with no person.");
}
