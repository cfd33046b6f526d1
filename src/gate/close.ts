import { allOf, block, type Condition, pass } from "../domain/condition.ts";
import type { GateFacts } from "./facts.ts";

export function closeGate(
  { snapshot: { pull }, verdict }: GateFacts,
  reopenedByMaintainer: boolean,
): Condition {
  const saysClose = verdict.decision === "close" && verdict.head === pull.head && verdict.base === pull.base;
  return allOf("close", verdict.reason, [
    saysClose ? pass("verdict", verdict.reason) : block("verdict", "The verdict is not to close it."),
    pull.state === "open" && !pull.draft
      ? pass("open", "It is open, and no draft.")
      : block("open", "Drafts are left alone."),
    reopenedByMaintainer
      ? block("reopened", "A maintainer reopened it, so it stays open.")
      : pass("reopened", "No maintainer has reopened it."),
  ]);
}
