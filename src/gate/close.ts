import { allOf, block, type Condition, pass } from "../domain/condition.ts";
import { may } from "../policy/abilities.ts";
import type { GateFacts } from "./facts.ts";

export function closeGate(
  { snapshot: { pull }, verdict, policy }: GateFacts,
  reopenedByMaintainer: boolean,
): Condition {
  const saysClose = verdict.decision === "close" && verdict.head === pull.head && verdict.base === pull.base;
  return allOf("close", verdict.reason, [
    saysClose ? pass("verdict", verdict.reason) : block("verdict", "The verdict is not to close it."),
    pull.state === "open" && !pull.draft
      ? pass("open", "It is open, and no draft.")
      : block("open", "Drafts are left alone."),
    may(policy, "close") && !may(policy, "comment")
      ? block("reason", "Reeve closes nothing without saying why, and `abilities.comment` is off.")
      : pass("reason", "The reason can be given."),
    reopenedByMaintainer
      ? block("reopened", "A maintainer reopened it, so it stays open.")
      : pass("reopened", "No maintainer has reopened it."),
  ]);
}
