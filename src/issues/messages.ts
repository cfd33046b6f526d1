import type { Comment } from "../domain/comment.ts";
import { marker, topicOf } from "../domain/own.ts";

/**
 * `closes` is said just before closing; `declines` is the same judgement where Reeve may not close.
 * An `aside` answers a second person. A `precaution` stands in for triage while the model cannot be reached.
 */
const REPLY_KINDS = [
  "asks",
  "answers",
  "acknowledges",
  "security",
  "declines",
  "closes",
  "hands-over",
  // These stand beside the conversation with the creator.
  "aside",
  "aside-security",
  "precaution",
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

const SETTLED = /\r?\n\r?\n<!-- reeve:settled by=(\w+) -->\s*$/;

/** Reeve's last reply notes which text settled the issue, since a model that is asked again may read it otherwise. */
export const withSettledKey = (body: string, key: string) =>
  `${body.replace(SETTLED, "")}\n\n${marker(`settled by=${key}`)}`;

export const settledKeyOf = (body: string) => SETTLED.exec(body)?.[1];

export const isAside = ({ mark }: Message) => mark?.kind === "aside" || mark?.kind === "aside-security";
export const isPrecaution = ({ mark }: Message) => mark?.kind === "precaution";
/** Whether it is one of Reeve's replies to the creator. */
export const isInConversation = (message: Message) =>
  message.role === "reeve" && !isAside(message) && !isPrecaution(message);
export const warnsOfVulnerability = ({ mark }: Message) =>
  mark?.kind === "security" || mark?.kind === "aside-security" || mark?.kind === "precaution";
export const callsMaintainer = (message: Message) =>
  message.mark?.kind === "hands-over" || warnsOfVulnerability(message);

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
