import { block, type Condition, pass, wait } from "../../domain/condition.ts";
import { shortCommit } from "../../text/words.ts";
import type { GateFacts } from "./facts.ts";

export function approved({ pull, verdict }: Pick<GateFacts, "pull" | "verdict">): Condition {
  if (verdict.head !== pull.head || verdict.base !== pull.base) {
    const why = `The verdict is not for ${shortCommit(pull.head)} into ${pull.base}.`;
    return wait("approved", why, { move: "reeve" });
  }
  if (verdict.decision === "approve") return pass("approved", `Approved at ${shortCommit(pull.head)}.`);
  const hold = verdict.decision === "needs-human" ? wait : block;
  return hold("approved", verdict.reason, { ...verdict.remedy, isVerdict: true });
}

/** A check belongs to a commit, so Reeve's passes for all pull requests with that head or for none. */
export function sameHeadApproved({ unapprovedSameHead: others }: GateFacts): Condition {
  if (others.length === 0)
    return pass("same-head", "No pull request with this head is waiting for approval.");
  const why = `Pull request ${others.join(", ")} has this head too, and must be approved or closed.`;
  return wait("same-head", why, { move: "nobody" });
}
