import { type Condition, pass, wait } from "../../domain/condition.ts";
import type { GateFacts } from "./facts.ts";
import { LIFT } from "./limits.ts";

/** One model's approval of another's patch is no second pair of eyes. */
export function ownFix({ fix, approvedAt, policy }: GateFacts): Condition {
  if (!fix) return pass("own-fix", "Reeve did not write it.");
  if (fix.isApprovedByPerson || approvedAt !== undefined)
    return pass("own-fix", "Reeve wrote it, and a person has approved this commit.");
  return policy.fix.needsApproval
    ? wait("own-fix", `Reeve wrote it, so someone with write access must approve this commit. ${LIFT}`, {
        needs: "review",
      })
    : pass("own-fix", "The policy lets Reeve's own fixes merge with no person.");
}
