import { allOf, block, type Condition, pass } from "../../domain/condition.ts";
import { may } from "../../policy/abilities.ts";
import type { GateFacts } from "./facts.ts";
import { notHeld } from "./merge.ts";

export function closeGate(facts: GateFacts, reopenedByMaintainer: boolean): Condition {
  const {
    snapshot: { pull },
    verdict,
    policy,
  } = facts;
  const saysClose = verdict.decision === "close" && verdict.head === pull.head && verdict.base === pull.base;
  return allOf("close", verdict.reason, [
    saysClose ? pass("verdict", verdict.reason) : block("verdict", "The verdict is not to close it."),
    pull.state === "open" && !pull.draft
      ? pass("open", "It is open, and no draft.")
      : block("open", "Drafts are left alone."),
    // An author cannot hold off the closing of their own pull request.
    notHeld({ ...facts, heldBy: facts.heldBy.filter((login) => login !== pull.author?.login) }),
    may(policy, "close") && !may(policy, "comment")
      ? block("reason", "Reeve closes nothing without saying why, and `abilities.comment` is off.")
      : pass("reason", "The reason can be given."),
    reopenedByMaintainer
      ? block("reopened", "A maintainer reopened it, so it stays open.")
      : pass("reopened", "No maintainer has reopened it."),
  ]);
}
