import { isSameSubject, type PullRecord, type Subject } from "../record.ts";
import { NO_ACCESS, type PullCommand, whyNoSignOff } from "./command.ts";

export const approve: PullCommand = {
  name: "approve",
  help: "Pass the check for this commit, and lift Reeve's own objections.",
  isBound: true,
  refusal: whyNoSignOff,
};

/** Whether a maintainer has asked to approve it, even in a way that came too late or was too unclear to take. */
export function hasApprovalAttempt({ commands }: PullRecord, subject: Subject): boolean {
  return commands.some(
    (command) =>
      command.name === "approve" && command.refusal !== NO_ACCESS && isSameSubject(command.subject, subject),
  );
}
