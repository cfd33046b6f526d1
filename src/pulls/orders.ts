import { blocks, type Finding } from "../domain/finding.ts";
import { reaches } from "./carry-over.ts";
import { isDismissable, NO_ACCESS } from "./command-rules.ts";
import { type CommandEntry, isSameSubject, type PullRecord, type Subject } from "./record.ts";

/** The accepted commands of these names, oldest first. */
export function accepted({ commands }: PullRecord, ...names: string[]): CommandEntry[] {
  return commands.filter(({ name, refusal }) => refusal === null && names.includes(name));
}

/** The newest accepted command of that name which covers the subject. */
export function commandFor(record: PullRecord, name: string, subject: Subject): CommandEntry | undefined {
  return accepted(record, name).findLast((command) => reaches(record, command.subject, subject));
}

/** Whether a maintainer has asked to approve it, even in a way that came too late or was too unclear to take. */
export function hasApprovalAttempt({ commands }: PullRecord, subject: Subject): boolean {
  return commands.some(
    (command) =>
      command.name === "approve" && command.refusal !== NO_ACCESS && isSameSubject(command.subject, subject),
  );
}

export type IsDismissed = (finding: Finding) => boolean;

/** An author's dismissal lapses if the finding comes to block. */
export function dismissalsIn(record: PullRecord): IsDismissed {
  const commands = accepted(record, "dismiss");
  return (finding) =>
    isDismissable(finding) &&
    commands.some(
      ({ argument, isByAuthor }) => argument.includes(finding.id) && !(isByAuthor && blocks(finding)),
    );
}

/** What maintainers have dismissed, for the model to leave alone. */
export function dismissedFindings(record: PullRecord): Finding[] {
  return accepted(record, "dismiss").flatMap(({ isByAuthor, findings }) => (isByAuthor ? [] : findings));
}

/** The logins whose `/reeve hold` stands. A push lifts none. */
export function holders(record: PullRecord): string[] {
  const holds = new Map<string, string>();
  for (const { name, accountId, by, isByAuthor } of accepted(record, "hold", "unhold")) {
    if (name === "hold") holds.set(accountId, by);
    else if (isByAuthor) holds.delete(accountId);
    else holds.clear();
  }
  return [...holds.values()];
}
