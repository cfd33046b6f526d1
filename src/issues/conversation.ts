import { trackOf } from "../comments/speakers.ts";
import { type Account, isNamed, isSameAccount } from "../domain/account.ts";
import type { Comment } from "../domain/comment.ts";
import type { SavedIssue } from "../domain/issue.ts";
import { topicOf } from "../domain/own.ts";
import { commandIn } from "../engine/commands.ts";
import type { Policy } from "../policy/schema.ts";
import { type Message, markOf } from "./messages.ts";
import type { StoredReading } from "./readings.ts";

export type Conversation = {
  isOpen: boolean;
  /** Undefined when the source does not say. */
  labels: string[] | undefined;
  /** Why nobody is there to talk to, if so. */
  unreachable: string | undefined;
  /** It had long been idle when Reeve first came. */
  isDormant: boolean;
  /** It is known to be going on, whatever the labels say between two writes. */
  isUnderway?: boolean;
  isClosedByCreator?: boolean;
  isByMaintainer?: boolean;
  messages: Message[];
  /** What the model has made of the comments so far. */
  readings?: StoredReading[] | undefined;
  /** Since when this store has read comments. A saved file has no such time. */
  readSince?: string;
};

/** PoppoBuilder, a predecessor, began its comments with one of these. */
const PREDECESSOR = /^## (実行完了|エラーが発生しました)/;

/** Tells who wrote a comment, from the forge or from a saved file. */
export type Participants = {
  isReeve(comment: Comment): boolean;
  isMaintainer(account: Account): boolean;
  isBot(account: Account): boolean;
};

type Thread = Pick<SavedIssue, "issue" | "comments">;

export function conversationOf(
  { issue, comments }: Thread,
  participants: Participants,
  isDormant: boolean,
): Conversation {
  return {
    isOpen: issue.state !== "closed",
    labels: issue.labels,
    unreachable: whyUnreachable(issue, participants),
    isDormant,
    messages: comments.flatMap((comment) => messageFrom(comment, issue.author, participants) ?? []),
  };
}

function whyUnreachable(
  { author, body, locked }: Thread["issue"],
  participants: Participants,
): string | undefined {
  if (!author) return "Its creator's account is gone.";
  if (participants.isBot(author) || topicOf(body ?? "")) return "A bot opened it.";
  return locked ? "It is locked." : undefined;
}

function messageFrom(
  comment: Comment,
  creator: Account | null,
  participants: Participants,
): Message | undefined {
  const { author, body } = comment;
  const isMaintainer = author !== null && participants.isMaintainer(author);
  // A hidden reply still counts, or it would be written again.
  if (participants.isReeve(comment) || (isMaintainer && PREDECESSOR.test(body)))
    return { comment, role: "reeve", mark: markOf(body) };
  if (comment.hidden) return undefined;
  // Another Reeve is known by its marker, even on the creator's own token.
  if (topicOf(body) || (author && participants.isBot(author))) return { comment, role: "bot" };
  const role = isSameAccount(author, creator) ? "creator" : isMaintainer ? "maintainer" : "bystander";
  const name = isMaintainer ? commandIn(comment)?.name : undefined;
  // Anyone with write access can edit anyone's comment, so an edited one can only make Reeve do less.
  return { comment, role, command: name === "stop" || !comment.editedAt ? name : undefined };
}

/** In a file, `bot` names Reeve's account. Without it, Reeve is known by its marker from a likely account. */
export function savedParticipants(
  { viewer, insiders }: SavedIssue,
  bot: string | undefined,
  policy: Policy,
): Participants {
  const isBot = (account: Account) => trackOf(account, policy.readiness, false) === "ci";
  const isLikely = (account: Account) =>
    isBot(account) || insiders.has(account.id) || isSameAccount(account, viewer ?? null);
  return {
    isBot,
    isMaintainer: ({ id }) => insiders.has(id),
    isReeve: ({ author, body }) =>
      author !== null &&
      (bot === undefined ? markOf(body) !== undefined && isLikely(author) : isNamed(author, bot)),
  };
}
