// What the writer of a command hears back: a reaction, and for a refusal the reason.
import { closest, distance } from "fastest-levenshtein";
import type { Reaction } from "../adapters/forge/port.ts";
import type { Comment } from "../domain/comment.ts";
import { codeSpan, inlineText } from "../text/markdown-safe.ts";
import { DAY } from "./backoff.ts";

/** Records hold these words, and decisions go by them. */
export const NO_ACCESS = "it takes write access";
export const WAS_EDITED = "its comment was edited; write it in a new one";

/** A command that has been taken or refused. */
export type Judged = {
  comment: Pick<Comment, "id" | "url" | "createdAt">;
  name: string;
  by: string;
  /** The `author` opened the item, and need not be known to anyone. */
  role: "maintainer" | "author" | "stranger";
  /** It completes the sentence "The command was not taken: …". */
  refusal: string | null;
  /** False for one that an earlier release or a lost store may have dealt with. */
  isNew: boolean;
};

export type Receipt = Pick<Comment, "id" | "url"> & { reaction: Reaction };

/** On one item. They are counted apart, so that nobody can use up another's share. */
const MAX_REACTIONS = { maintainer: Number.POSITIVE_INFINITY, author: 40, stranger: 10 };
const MAX_REFUSALS = { maintainer: 20, author: 5, stranger: 0 };
/** The record keeps twice as many ids, so none is forgotten while its command can still get a reaction. */
const NEWEST = 100;

function within(limits: Record<Judged["role"], number>, commands: Judged[], now: Date): Judged[] {
  const left = { ...limits };
  return commands
    .filter(({ role }) => left[role]-- > 0)
    .filter(({ isNew, comment }) => isNew && Date.parse(comment.createdAt) >= now.getTime() - DAY);
}

/** One write for all that lack a reaction. `commands` are all of the item's, oldest first. */
export function reactionEffects(commands: Judged[], { reacted = [] }: Reacted, now: Date) {
  const receipts = within(MAX_REACTIONS, commands, now)
    .slice(-NEWEST)
    .filter(({ comment }) => !reacted.includes(comment.id))
    .map(
      ({ comment: { id, url }, refusal }): Receipt => ({
        id,
        url,
        reaction: refusal === null ? "taken" : "refused",
      }),
    );
  const reason = "Whoever gives a command sees that it arrived.";
  return receipts.length > 0 ? [{ kind: "react" as const, receipts, reason }] : [];
}

type Reacted = { reacted?: string[] | undefined };

/** No snapshot shows a reaction, so it counts as given once it is begun. One that is held back is not sent later. */
export function withReceipts<Record extends Reacted>(record: Record, sent: { id: string }[]): Record {
  return {
    ...record,
    reacted: [...new Set([...(record.reacted ?? []), ...sent.map(({ id }) => id)])].slice(-2 * NEWEST),
  };
}

/** The replies that refused commands are due, whether or not they have been posted. */
export function refusalReplies(commands: Judged[], now: Date) {
  const refused = commands.filter(({ refusal }) => refusal !== null);
  return within(MAX_REFUSALS, refused, now).map(({ comment, name, by, refusal }) => {
    const why = inlineText(`${refusal}${refusal?.endsWith("?") ? "" : "."}`, 600);
    return {
      id: comment.id,
      text: `The command ${codeSpan(name)} from ${inlineText(by)} was not taken: ${why}`,
      reason: `${by} should know why nothing happened.`,
    };
  });
}

const MAX_TYPOS = 2;

/** The refusal of a name that is none of the `known` ones. */
export function whyUnknown(name: string, known: string[]): string {
  const nearest = known.find((one) => name.length > 2 && one.startsWith(name)) ?? closest(name, known);
  if (nearest.startsWith(name) || distance(name, nearest) <= Math.min(MAX_TYPOS, name.length / 2))
    return `there is no such command. Did you mean \`/reeve ${nearest}\`?`;
  return `the commands here are ${known.map((one) => `\`/reeve ${one}\``).join(", ")}`;
}
