import { isMaintainer, isSameAccount } from "../../domain/account.ts";
import { WAS_EDITED, whyUnknown } from "../../engine/receipts.ts";
import { clip } from "../../text/words.ts";
import { type CommandEntry, subjectOf } from "../record.ts";
import { type CommandFacts, knownFinding, type NewCommand, NO_ACCESS } from "./command.ts";
import { COMMANDS } from "./list.ts";

const COMMIT_ID = /\b[0-9a-f]{7,64}\b/g;

/** Accepts or refuses a command, once. The record keeps the result. */
export function judgeCommand(command: NewCommand, facts: CommandFacts): CommandEntry {
  const { comment, name, argument } = command;
  const refusal = refusalOf(command, facts) ?? null;
  const stored = refusal ? undefined : COMMANDS.get(name)?.stored?.(command, facts);
  return {
    id: comment.id,
    name,
    ...(stored ?? { argument: refusal ? "" : clip(argument, 100), findings: [] }),
    by: comment.author?.login ?? "",
    accountId: comment.author?.id ?? "",
    isByAuthor: isSameAccount(comment.author, facts.pull.author),
    at: comment.createdAt,
    subject: subjectOf(facts.pull),
    baseCommit: facts.pull.baseCommit,
    refusal,
  };
}

function refusalOf(command: NewCommand, facts: CommandFacts): string | undefined {
  const { comment, name, permission } = command;
  const definition = COMMANDS.get(name);
  const isByAuthor = isSameAccount(comment.author, facts.pull.author);
  if (!isMaintainer(permission) && !(isByAuthor && (!definition || definition.isOpenToAuthor)))
    return NO_ACCESS;
  if (!definition) return whyUnknown(name, [...COMMANDS.keys()]);
  // Anyone with write access can edit anyone's comment, and an edit has no place in the order of pushes.
  if (comment.editedAt && !definition.countsIfEdited) return WAS_EDITED;
  return definition.refusal?.(command, facts) ?? (definition.isBound && whyOutdated(command, facts));
}

function whyOutdated(
  { name, argument, changedSince, isInConversation }: NewCommand,
  { pull, record }: CommandFacts,
): string | undefined {
  // The forge's log orders pushes among the conversation's comments only.
  if (!isInConversation) return "it counts only in an ordinary comment, not in a review or a thread";
  // Free text may speak of any commit, or hold a long number.
  const named = COMMANDS.get(name)?.takesText ? [] : (argument.toLowerCase().match(COMMIT_ID) ?? []);
  if (named.some((id) => !pull.head.startsWith(id) && !knownFinding(record, id)))
    return "it names another commit than the head";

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
