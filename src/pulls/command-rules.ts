import { isMaintainer, isSameAccount } from "../domain/account.ts";
import { blocks, type Finding } from "../domain/finding.ts";
import { clip } from "../text/words.ts";
import type { NewCommand, PullFacts } from "./facts.ts";
import { type CommandEntry, type PullRecord, subjectOf } from "./record.ts";

type Facts = Pick<PullFacts, "pull" | "record">;

type Rule = {
  usage: string;
  help: string;
  /** Besides maintainers, the pull request's author may give it. */
  isOpenToAuthor?: true;
  /** It covers only the commit, the target and the description that its author saw. */
  isBound?: true;
  refusal?(command: NewCommand, facts: Facts): string | undefined;
};

const COMMIT_ID = /\b[0-9a-f]{7,64}\b/g;
const LEADING_IDS = /^(?:[`\s,]*[0-9a-f]{8}\b)+/;
const FINDING_ID = /[0-9a-f]{8}/g;
/** A condition or a doubt after the command may take back what it seems to give. */
const HEDGE = /\b(not|but|if|once|after|when|before|until|unless|would|should|could)\b|n['’]t\b|\?/i;
/** A reason for a dismissal is often a denial, so there only a condition counts. */
const CONDITION = /\b(if|once|after|until|unless)\b|\?/i;
const MAX_QUESTION = 2_000;
export const NO_ACCESS = "it takes write access";

export const COMMANDS = new Map<string, Rule>(
  Object.entries({
    review: {
      usage: "review [full]",
      help: "Review a held pull request, or try a failed review again. `full` has the whole panel read all of it anew.",
      isBound: true,
    },
    approve: {
      usage: "approve",
      help: "Pass the check for this commit, and lift Reeve's own objections.",
      isBound: true,
      refusal: approvalRefusal,
    },
    dismiss: {
      usage: "dismiss ID…",
      help: "Set findings aside until their code changes. In a finding's thread it needs no id. The author can dismiss only what does not block.",
      isOpenToAuthor: true,
      refusal: dismissalRefusal,
    },
    ask: {
      usage: "ask QUESTION",
      help: "Ask the model about this change.",
      refusal: ({ argument }) => (argument ? undefined : "it asks nothing"),
    },
    explain: {
      usage: "explain",
      help: "Show the gate, and the findings that were dropped.",
      isOpenToAuthor: true,
    },
    hold: { usage: "hold", help: "Keep Reeve from merging or closing it.", isOpenToAuthor: true },
    unhold: {
      usage: "unhold",
      help: "Lift the holds. The author lifts only their own.",
      isOpenToAuthor: true,
      refusal: ({ argument }) => whyHedged(argument, HEDGE),
    },
    acknowledge: {
      usage: "acknowledge",
      help: "After Reeve's store was lost, let it merge again in the whole repository.",
      refusal: acknowledgementRefusal,
    },
    help: { usage: "help", help: "Show this list.", isOpenToAuthor: true },
  } satisfies Record<string, Rule>),
);

export function judgeCommand(command: NewCommand, facts: Facts): CommandEntry {
  const { comment, name, argument } = command;
  const refusal = refusalOf(command, facts) ?? null;
  const ids = name === "dismiss" && !refusal ? idsIn(command) : [];
  return {
    id: comment.id,
    name,
    argument: refusal
      ? ""
      : name === "ask"
        ? clip(comment.body, MAX_QUESTION)
        : name === "dismiss"
          ? ids.join(" ")
          : clip(argument, 100),
    findings: ids.flatMap((id) => knownFinding(facts.record, id) ?? []),
    by: comment.author?.login ?? "",
    accountId: comment.author?.id ?? "",
    isByAuthor: isSameAccount(comment.author, facts.pull.author),
    at: comment.createdAt,
    subject: subjectOf(facts.pull),
    baseCommit: facts.pull.baseCommit,
    refusal,
  };
}

function refusalOf(command: NewCommand, facts: Facts): string | undefined {
  const { comment, name, permission } = command;
  const rule = COMMANDS.get(name);
  const isAllowed =
    isMaintainer(permission) || (rule?.isOpenToAuthor && isSameAccount(comment.author, facts.pull.author));
  if (!isAllowed) return NO_ACCESS;
  if (!rule) return `the commands are ${[...COMMANDS.keys()].join(", ")}`;
  // Anyone with write access can edit anyone's comment, and an edit has no place in the order of pushes.
  if (comment.editedAt && name !== "hold") return "its comment was edited; write it in a new one";
  return rule.refusal?.(command, facts) ?? (rule.isBound && whyOutdated(command, facts));
}

function approvalRefusal({ comment, argument, permission }: NewCommand, { pull }: Facts): string | undefined {
  if (isSameAccount(comment.author, pull.author) && permission !== "admin")
    return "only an admin can approve their own pull request";
  return whyHedged(argument, HEDGE);
}

function acknowledgementRefusal(
  { comment, argument, permission }: NewCommand,
  { pull, record }: Facts,
): string | undefined {
  // A new store finds all the old comments new.
  if (!record.seen) return "it may be about an earlier loss; repeat it";
  if (isSameAccount(comment.author, pull.author) && permission !== "admin")
    return "only an admin can give it on their own pull request";
  return whyHedged(argument, HEDGE);
}

function whyHedged(argument: string, hedge: RegExp): string | undefined {
  return hedge.test(argument) ? "its line goes on with a condition; put it on a line of its own" : undefined;
}

function whyOutdated(
  { argument, changedSince, isInConversation }: NewCommand,
  { pull, record }: Facts,
): string | undefined {
  // The forge's log orders pushes among the conversation's comments only.
  if (!isInConversation) return "it counts only in an ordinary comment, not in a review or a thread";
  const named = argument.toLowerCase().match(COMMIT_ID) ?? [];
  if (named.some((id) => !pull.head.startsWith(id))) return "it names another commit than the head";

  // Where the forge keeps no log, Reeve's own last look, which came before the comment, stands in.
  const now = subjectOf(pull);
  const changed = (part: keyof typeof now) =>
    changedSince?.[part] ?? (record.seen && record.seen[part] !== now[part]);
  const again = "look again, and repeat it";
  if (changed("head") === undefined) return `Reeve cannot tell which commit it was written for; ${again}`;
  if (changed("head")) return `a push came at about the same time or later; ${again}`;
  if (changed("base")) return `the target branch changed; ${again}`;
  return changed("description") ? `the title or the description changed; ${again}` : undefined;
}

function idsIn({ argument, inThreadOf }: NewCommand): string[] {
  // An id further on may be named only to be spared.
  const leading = LEADING_IDS.exec(argument.slice(0, 1_000).toLowerCase())?.[0];
  return leading?.match(FINDING_ID) ?? (inThreadOf ? [inThreadOf] : []);
}

function dismissalRefusal(command: NewCommand, { pull, record }: Facts): string | undefined {
  const ids = idsIn(command);
  if (ids.length === 0) return "it names no finding; each one's id follows it in this comment";
  for (const id of ids) {
    const finding = knownFinding(record, id);
    // With the store lost, no finding is known yet, and an old dismissal must still count.
    if (!finding && record.inspection) return `there is no finding ${id}`;
    if (finding && !isDismissable(finding))
      return `${id} is about the change as a whole, so it takes an approval`;
    if (finding && blocks(finding) && isSameAccount(command.comment.author, pull.author))
      return "an author cannot dismiss what blocks";
  }
  return whyHedged(command.argument, CONDITION);
}

export function isDismissable({ needsPerson, source }: Finding): boolean {
  return !needsPerson && source !== "model:scope" && source !== "model:intent";
}

function knownFinding({ decided, inspection, reviews }: PullRecord, id: string): Finding | undefined {
  const lists = [
    decided?.findings,
    inspection?.findings,
    ...reviews.map(({ review }) => review.opinion?.findings).reverse(),
  ];
  return lists.flatMap((findings) => findings ?? []).find((finding) => finding.id === id);
}
