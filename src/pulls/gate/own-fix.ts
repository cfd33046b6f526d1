import { BY_APPROVAL, type Condition, pass, wait } from "../../domain/condition.ts";
import { hasOwnCommits } from "../own-commits.ts";
import type { GateFacts } from "./facts.ts";

/** One model's approval of another's patch is no second pair of eyes, and undoing merged work is for a person to decide. */
export function ownFix(facts: GateFacts): Condition {
  const { isFix, isRevert, record, isApprovedByPerson, approvedAt, policy } = facts;
  if (!isFix && !isRevert && !hasOwnCommits(record)) return pass("own-fix", "Reeve did not write it.");
  const wrote = isFix || isRevert ? "Reeve wrote it" : "Reeve wrote part of it";
  if (isApprovedByPerson || approvedAt !== undefined)
    return pass("own-fix", `${wrote}, and a person has approved this commit.`);
  return policy.fix.needsApproval || isRevert
    ? wait("own-fix", `${wrote}, so someone with write access must approve this commit.`, {
        ...BY_APPROVAL,
        needs: "review",
      })
    : pass("own-fix", "The policy lets Reeve's own fixes merge with no person.");
}
