import { isSameAccount } from "../../domain/account.ts";
import { blocks, type Finding, isGrave } from "../../domain/finding.ts";
import type { PullRecord } from "../record.ts";
import {
  accepted,
  type CommandFacts,
  FINDING_ID,
  knownFinding,
  type NewCommand,
  type PullCommand,
  whyHedged,
} from "./command.ts";

const LEADING_IDS = /^(?:findings?:?)?(?:[`\s,]*\b[0-9a-f]{8}\b)+/;
/** A reason for a dismissal is often a denial, so there only a condition counts. */
const CONDITION = /\b(if|once|after|until|unless)\b|\?/i;

export const dismiss: PullCommand = {
  name: "dismiss",
  usage: "ID… [REASON]",
  takesText: true,
  help: "Set findings aside until their code changes. In a finding's thread it needs no id. A maintainer's reason becomes a lesson. The author can dismiss only what does not block.",
  details:
    "A finding on scope or intent takes `/reeve approve` instead. Dismissing a rule's finding or a security finding teaches nothing.",
  isOpenToAuthor: true,
  refusal,
  stored: (command, { record }) => ({
    argument: idsIn(command).join(" "),
    findings: idsIn(command).flatMap((id) => knownFinding(record, id) ?? []),
  }),
};

export function idsIn({ argument, inThreadOf }: Pick<NewCommand, "argument" | "inThreadOf">): string[] {
  // An id further on may be named only to be spared.
  const leading = LEADING_IDS.exec(argument.slice(0, 1_000).toLowerCase())?.[0];
  return leading?.match(FINDING_ID) ?? (inThreadOf ? [inThreadOf] : []);
}

function refusal(command: NewCommand, { pull, record }: CommandFacts): string | undefined {
  const ids = idsIn(command);
  if (ids.length === 0) return "it names no finding; each one's id follows it in Reeve's review";
  for (const id of ids) {
    const finding = knownFinding(record, id);
    // With the store lost, no finding is known yet, and an old dismissal must still count.
    if (!finding && record.inspection) return `there is no finding ${id}`;
    if (finding && !isDismissable(finding))
      return `${id} is about the change as a whole, so it takes an approval`;
    if (finding && blocks(finding) && isSameAccount(command.comment.author, pull.author))
      return "an author cannot dismiss what blocks";
  }
  return whyHedged(command, CONDITION);
}

export function isDismissable({ needsPerson, source }: Finding): boolean {
  return !needsPerson && source !== "model:scope" && source !== "model:intent";
}

/** Whether Reeve may take it back when it is argued with. That can change no decision. */
export function isWithdrawable(finding: Finding): boolean {
  return finding.source.startsWith("model:") && !isGrave(finding) && isDismissable(finding);
}

export function withdrawnIds({ discussion }: PullRecord): Set<string> {
  return new Set(discussion?.exchanges.flatMap(({ withdraws }) => withdraws));
}

export type IsDismissed = (finding: Finding) => boolean;

/** An author's dismissal, like a withdrawal, lapses if the finding comes to block. */
export function dismissalsIn(record: PullRecord): IsDismissed {
  const commands = accepted(record, "dismiss");
  const withdrawn = withdrawnIds(record);
  return (finding) =>
    (withdrawn.has(finding.id) && isWithdrawable(finding)) ||
    (isDismissable(finding) &&
      commands.some(
        ({ argument, isByAuthor }) => argument.includes(finding.id) && !(isByAuthor && blocks(finding)),
      ));
}

/** What maintainers have dismissed, for the model to leave alone. */
export function dismissedFindings(record: PullRecord): Finding[] {
  return accepted(record, "dismiss").flatMap(({ isByAuthor, findings }) => (isByAuthor ? [] : findings));
}
