import type { Comment } from "../domain/comment.ts";
import { marker, topicOf } from "../domain/own.ts";

/** `closes` is said just before closing; `declines` is the same judgement where Reeve may not close. */
const REPLY_KINDS = [
  "asks",
  "answers",
  "acknowledges",
  "security",
  "declines",
  "closes",
  "hands-over",
] as const;
export type ReplyKind = (typeof REPLY_KINDS)[number];

/** Stands in a marker for the issue itself, where no comment is answered. */
export const THE_ISSUE = "issue";

/** What a reply says of itself, so that no crash and no lost store leads to a second one. */
export type ReplyMark = { to: string; kind: ReplyKind };

/** A comment on an issue, with the part that its writer plays in the conversation. */
export type Message = {
  comment: Comment;
  role: "reeve" | "creator" | "maintainer" | "bystander" | "bot";
  /** On Reeve's replies. One that a predecessor wrote has none. */
  mark?: ReplyMark;
  /** A command from someone who may give it. Such a comment is no part of the conversation. */
  command?: string;
};

export function replyMarker({ to, kind }: ReplyMark): string {
  return marker(`reply to=${to} kind=${kind}`);
}

export function markOf(body: string): ReplyMark | undefined {
  const [, to, written] = /^reply to=(\S+) kind=(\S+)$/.exec(topicOf(body) ?? "") ?? [];
  const kind = REPLY_KINDS.find((known) => known === written);
  return to && kind ? { to, kind } : undefined;
}

export const isFromCreator = ({ role, command }: Message) => role === "creator" && !command;

/** Whether it is a reply that the creator is expected to answer. A predecessor's always is. */
export const invitesAnswer = ({ role, mark }: Message) =>
  role === "reeve" && (!mark || mark.kind === "asks" || mark.kind === "answers");

/** The newest command that steers the conversation, and the messages after it. */
export function lastCommandIn(messages: Message[]): { lastCommand: Message | undefined; since: Message[] } {
  const at = messages.findLastIndex(
    ({ command }) => command === "stop" || command === "resume" || command === "triage",
  );
  return { lastCommand: messages[at], since: messages.slice(at + 1) };
}
