import type { PullRecord } from "../record.ts";
import { NO_ACCESS, type PullCommand, whyNoSignOff } from "./command.ts";

export const approve: PullCommand = {
  name: "approve",
  help: "Pass the check for this commit, and lift Reeve's own objections.",
  details:
    "It lifts what [the gate](gate.md) says it does, and never a conflict, a failed check, a hold or a freeze. On their own pull request only an admin can give it.",
  isBound: true,
  refusal: whyNoSignOff,
};

/**
 * Whether a maintainer has ever asked to approve it, even in a way that came too late or was too unclear to take.
 * What voids an approval, such as a rebase or a rewritten target, does not take back that they wanted the change.
 */
export function hasApprovalAttempt({ commands }: PullRecord): boolean {
  return commands.some(({ name, refusal }) => name === "approve" && refusal !== NO_ACCESS);
}
