import { type Identity, isOwn, marker, topicOf } from "../domain/own.ts";
import { commandIn } from "../engine/commands.ts";
import {
  type Judged,
  NO_ACCESS,
  reactionEffects,
  refusalReplies,
  WAS_EDITED,
  whyUnknown,
} from "../engine/receipts.ts";
import { ISSUE_COMMANDS } from "./commands.ts";
import type { Effect } from "./effects.ts";
import type { Message } from "./messages.ts";
import type { IssueFacts } from "./observe.ts";

const ISSUE_COMMAND_NAMES = Object.keys(ISSUE_COMMANDS);

const MAX_TOLD = 10;

/** A reaction to each command, and one reply to each refusal. They go before Reeve's reply, so what that follows is old. */
export function receiptEffects(facts: IssueFacts, identity: Identity): Effect[] {
  const { conversation, record, snapshot, now } = facts;
  const lastReply = conversation.messages.findLastIndex(({ role }) => role === "reeve");
  const commands = conversation.messages.flatMap(
    (message, place) => judged(message, place > lastReply, facts) ?? [],
  );
  const told = snapshot.comments.filter(
    (one) => isOwn(one, identity) && topicOf(one.body)?.startsWith("refusal "),
  );
  const firstOn = (topic: string | undefined) => told.find(({ body }) => topicOf(body) === topic);
  const doubles = told.filter((comment) => firstOn(topicOf(comment.body)) !== comment);
  // Whoever deletes their commands makes room for new ones, but not for more replies.
  const replies = told.length < MAX_TOLD ? refusalReplies(commands, now) : [];
  return [
    ...reactionEffects(commands, record, now),
    ...doubles.map(({ id }): Effect => ({ kind: "remove-comment", id, reason: "One is enough." })),
    ...replies
      .filter(({ id }) => !firstOn(`refusal ${id}`) && !record.reacted?.includes(`refusal ${id}`))
      .map(
        ({ id, text, reason }): Effect => ({
          kind: "refusal",
          id,
          body: `${marker(`refusal ${id}`)}\n${text}`,
          reason,
        }),
      ),
  ];
}

function judged({ comment, role, command }: Message, isNew: boolean, facts: IssueFacts): Judged | undefined {
  const name = role === "reeve" || role === "bot" ? undefined : commandIn(comment)?.name;
  if (name === undefined || !comment.author) return undefined;
  const isMaintainer = role === "maintainer" || (role === "creator" && facts.isByMaintainer);
  // Their question is read and answered like any other comment, so a refusal would be untrue.
  if (name === "ask" && !isMaintainer) return undefined;
  const refusal = () => {
    if (!ISSUE_COMMAND_NAMES.includes(name)) return whyUnknown(name, ISSUE_COMMAND_NAMES);
    if (!isMaintainer) return NO_ACCESS;
    return command === undefined ? WAS_EDITED : null;
  };
  return {
    comment,
    name,
    by: comment.author.login,
    role: isMaintainer ? "maintainer" : role === "creator" ? "author" : "stranger",
    refusal: refusal(),
    isNew,
  };
}
