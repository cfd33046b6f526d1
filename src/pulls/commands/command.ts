import { isSameAccount, type Permission } from "../../domain/account.ts";
import type { Condition } from "../../domain/condition.ts";
import type { Finding } from "../../domain/finding.ts";
import type { Proof } from "../../domain/proof.ts";
import type { PullRequest } from "../../domain/pull.ts";
import type { ModelReview } from "../../domain/review.ts";
import type { Trust } from "../../domain/trust.ts";
import type { Command, CommandSyntax } from "../../engine/commands.ts";
import type { Wiring } from "../../engine/repo-context.ts";
import { reaches } from "../carry-over.ts";
import type { CommandEntry, PullRecord, Subject } from "../record.ts";

/** A comment command on a pull request. To add one, define it in this folder and name it in `list.ts`. */
export type PullCommand = CommandSyntax & {
  /** What may follow the name, as `/reeve help` shows it. */
  usage?: string;
  help: string;
  /** What docs/comment-commands.md says of it after `help`. */
  details?: string;
  /** Besides maintainers, the pull request's author may give it. */
  isOpenToAuthor?: true;
  /** It covers only the commit, the target and the description that its writer saw. */
  isBound?: true;
  /** It counts in an edited comment too, which is safe only if it makes Reeve do less. */
  countsIfEdited?: true;
  /** Why it is not taken. It completes the sentence "The command was not taken: …". */
  refusal?(command: NewCommand, facts: CommandFacts): string | undefined;
  /** What the record keeps of it. By default, the start of its argument. */
  stored?(command: NewCommand, facts: CommandFacts): Pick<CommandEntry, "argument" | "findings">;
  /** Runs before the command is recorded, in every mode, and again after a crash. */
  onAccepted?(wiring: Wiring): Promise<void>;
  /** The Markdown of Reeve's one reply. */
  answer?(command: CommandEntry, facts: AnswerFacts): string | undefined;
};

/** A command that the record does not hold yet. */
export type NewCommand = Command & {
  permission: Permission;
  /** As opposed to in a review or a thread. */
  isInConversation: boolean;
  isInThread: boolean;
  /** The id of the finding in whose thread it was given. */
  inThreadOf: string | undefined;
  /** Looked up for maintainers' commands that are bound to a commit. Undefined where the forge keeps no log. */
  changedSince: Record<keyof Subject, boolean | undefined> | undefined;
};

export type CommandFacts = {
  pull: PullRequest;
  record: PullRecord;
  now?: Date;
  /** The author's. */
  trust?: Trust;
  /** Why a question from its writer would get no answer. */
  whyUnanswered?: string | undefined;
};

export type AnswerFacts = CommandFacts & {
  gate: Condition;
  /** The reason for Reeve's decision, and the model's review behind it. */
  reason: string;
  review: ModelReview | null | undefined;
  proof?: Proof | undefined;
};

export const NO_ACCESS = "it takes write access";

/** The accepted commands of these names, oldest first. */
export function accepted({ commands }: PullRecord, ...names: string[]): CommandEntry[] {
  return commands.filter(({ name, refusal }) => refusal === null && names.includes(name));
}

/** The newest accepted command of that name which covers the subject. */
export function commandFor(record: PullRecord, name: string, subject: Subject): CommandEntry | undefined {
  return accepted(record, name).findLast((command) => reaches(record, command.subject, subject));
}

/** A condition or a doubt after the command may take back what it seems to give. */
const HEDGE = /\b(not|but|if|once|after|when|before|until|unless|would|should|could)\b|n['’]t\b|\?/i;

export function whyHedged({ argument }: NewCommand, hedge = HEDGE): string | undefined {
  return hedge.test(argument) ? "its line goes on with a condition; put it on a line of its own" : undefined;
}

const ONLY_A_PART = /\b(findings?|only|except)\b/i;
export const FINDING_ID = /\b[0-9a-f]{8}\b/g;

/** For a command that lifts a hold on the whole pull request, so that it is never read into words that mean less. */
export function whyNoSignOff(command: NewCommand, { pull, record }: CommandFacts): string | undefined {
  const { comment, argument, permission } = command;
  if (isSameAccount(comment.author, pull.author) && permission !== "admin")
    return "only an admin can give it on their own pull request";
  const ids = argument.toLowerCase().match(FINDING_ID) ?? [];
  const finding = ids.find((id) => knownFinding(record, id));
  if (!finding && !ONLY_A_PART.test(argument)) return whyHedged(command);
  return `its line seems to mean only a part, and the command covers more; put it on a line of its own, or set one finding aside with \`/reeve dismiss ${finding ?? "ID"}\``;
}

export function knownFinding({ decided, inspection, reviews }: PullRecord, id: string): Finding | undefined {
  const lists = [
    decided?.findings,
    inspection?.findings,
    ...reviews.map(({ review }) => review.opinion?.findings).reverse(),
  ];
  return lists.flatMap((findings) => findings ?? []).find((finding) => finding.id === id);
}
