import { allOf, block, type Condition, pass } from "../../domain/condition.ts";
import { may } from "../../policy/abilities.ts";
import { hasApprovalAttempt } from "../commands/approve.ts";
import { holders } from "../commands/hold.ts";
import type { PullFacts } from "../facts.ts";
import type { ReviewState } from "../review-state.ts";
import { noFixAtWork } from "./fixing.ts";
import { notHeld } from "./raised.ts";

const keptOpen = (rule: string, why: string) => block(rule, why, { move: "maintainer" });

/** May this be closed? A review state is always that of the present head and target. */
export function closeGate(facts: PullFacts, { decision, reason }: ReviewState): Condition {
  const { pull, record, setup } = facts;
  if (decision === "close" && hasApprovalAttempt(record))
    return keptOpen("approval", "A maintainer has approved it before, or tried to, so it stays open.");
  return allOf("close", reason, [
    decision === "close" ? pass("verdict", reason) : keptOpen("verdict", "The verdict is not to close it."),
    pull.state === "open" && !pull.draft
      ? pass("open", "It is open, and no draft.")
      : keptOpen("open", "Drafts are left alone."),
    // An author cannot hold off the closing of their own pull request.
    notHeld({ heldBy: holders(record).filter((login) => login !== pull.author?.login) }),
    noFixAtWork(facts),
    may(setup.policy, "close") && !may(setup.policy, "comment")
      ? keptOpen("reason", "Reeve closes nothing without saying why, and `abilities.comment` is off.")
      : pass("reason", "The reason can be given."),
    facts.reopenedByMaintainer
      ? keptOpen("reopened", "A maintainer reopened it, so it stays open.")
      : pass("reopened", "No maintainer has reopened it."),
  ]);
}
