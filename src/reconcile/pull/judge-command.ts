import { isMaintainer, isSameAccount } from "../../domain/account.ts";
import type { NewCommand, PullFacts } from "./facts.ts";
import { type CommandEntry, subjectOf } from "./record.ts";

const KNOWN = ["approve", "review"];
const COMMIT_ID = /\b[0-9a-f]{7,64}\b/g;
/** A condition, a doubt or quoted code after the command may take back what it seems to give. */
const HEDGE = /\b(not|but|if|once|after|when|before|until|unless|would|should|could)\b|n['’]t\b|[?\uFFFC]/i;

/** Accepts a command only for the commit, the target and the description that its author saw. */
export function judgeCommand(command: NewCommand, facts: Pick<PullFacts, "pull" | "record">): CommandEntry {
  return {
    id: command.comment.id,
    name: command.name,
    by: command.comment.author?.login ?? "",
    accountId: command.comment.author?.id ?? "",
    at: command.comment.createdAt,
    subject: subjectOf(facts.pull),
    refusal: refusalOf(command, facts),
  };
}

function refusalOf(command: NewCommand, { pull, record }: Pick<PullFacts, "pull" | "record">): string | null {
  const { comment, name, argument, permission, changedSince } = command;
  if (!isMaintainer(permission) || !changedSince) return "it takes write access";
  if (!KNOWN.includes(name)) return `the commands are ${KNOWN.join(" and ")}`;
  // Anyone with write access can edit anyone's comment, and an edit has no place in the order of pushes.
  if (comment.editedAt) return "its comment was edited; write it in a new one";
  if (name === "approve" && isSameAccount(comment.author, pull.author) && permission !== "admin") {
    return "only an admin can approve their own pull request";
  }
  if (
    argument
      .toLowerCase()
      .match(COMMIT_ID)
      ?.some((id) => !pull.head.startsWith(id))
  ) {
    return "it names another commit than the head";
  }
  if (name === "approve" && HEDGE.test(argument))
    return "its line goes on with a condition; put it on a line of its own";

  // Where the forge keeps no log, Reeve's own last look, which came before the comment, stands in.
  const now = subjectOf(pull);
  const changed = (part: keyof typeof now) =>
    changedSince[part] ?? (record.seen && record.seen[part] !== now[part]);
  const again = "look again, and repeat it";
  if (changed("head") === undefined) return `Reeve cannot tell which commit it was written for; ${again}`;
  if (changed("head")) return `a push came at about the same time or later; ${again}`;
  if (changed("base")) return `the target branch changed; ${again}`;
  if (changed("description")) return `the title or the description changed; ${again}`;
  return null;
}
