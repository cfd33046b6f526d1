import { isDeepStrictEqual } from "node:util";
import { DAY, SECOND } from "../engine/backoff.ts";
import { may } from "../policy/abilities.ts";
import { type Answering, answering, handOver, reading, takeBack } from "./answering.ts";
import { closingEffects, isClosedOnCompletion } from "./closing.ts";
import type { Effect } from "./effects.ts";
import { isIn, moveTo } from "./labels.ts";
import {
  isFromCreator,
  isInConversation,
  isPrecaution,
  type Message,
  settledKeyOf,
  THE_ISSUE,
  withSettledKey,
} from "./messages.ts";
import { type Next, nextStep } from "./next.ts";
import type { IssueFacts } from "./observe.ts";
import { overviewEffects } from "./overview.ts";
import { keyOfText } from "./readings.ts";
import { hasReplied, type IssueRecord } from "./record.ts";

export type Plan = {
  next: Next;
  /** Why a reply that is owed is not being written. */
  hold: string | undefined;
  /** In the order in which they must happen. */
  effects: Effect[];
  lookAgainAt: Date;
};

/** Pure: the same facts always give the same plan. */
export function decide(observed: IssueFacts): Plan {
  const surplus = surplusReplies(observed.conversation.messages);
  const messages = observed.conversation.messages.filter((message) => !surplus.has(message));
  const facts = { ...observed, conversation: { ...observed.conversation, messages } };
  const { policy, now } = facts;
  const conversation = {
    ...facts.conversation,
    isUnderway: facts.record.conversation === "open",
    readings: facts.record.readings,
  };
  const ifOpen = nextStep({ ...conversation, isOpen: true }, policy, now);
  const isReopening = isClosedOnCompletion(facts) && (ifOpen.next === "reply" || ifOpen.next === "hand-over");
  const next = conversation.isOpen || isReopening ? ifOpen : nextStep(conversation, policy, now);
  const unread = facts.model && (isClosedOnCompletion(facts) ? ifOpen : next).guessed;
  if (unread) return planToRead(facts, next, unread);
  const work: Answering = isReopening
    ? { effects: [{ kind: "reopen", reason: next.reason }] }
    : workFor(facts, next);

  // The intent to close is noted before the label that would hide it; the close itself goes last.
  const closing = closingEffects(facts, next);
  const effects = [
    ...figures(facts, next),
    ...closing.filter(({ kind }) => kind === "note"),
    ...Array.from(surplus, removal),
    ...takeBack(facts),
    ...settledMark(facts, next),
    ...work.effects,
    ...closing.filter(({ kind }) => kind !== "note"),
    ...overviewEffects(facts, next, work.hold),
    ...lastCount(facts),
  ];
  const lookAgainAt = work.retryAt ?? (next.next === "wait" ? next.until : new Date(now.getTime() + DAY));
  return { next, hold: work.hold, effects, lookAgainAt };
}

/** With a model, nothing is done on a guess. */
function planToRead(facts: IssueFacts, guess: Next, message: Message): Plan {
  const { effects, hold, retryAt } = reading(facts, message);
  const reason = "A new comment has not been read yet.";
  const shown = overviewEffects(facts, { next: "reply", to: message.comment.id, reason }, hold);
  return { next: guess, hold, effects: [...effects, ...shown], lookAgainAt: retryAt ?? facts.now };
}

/** The model's word that it is settled goes to the forge before the label does, where it outlasts the store. */
function settledMark({ conversation, record }: IssueFacts, next: Next): Effect[] {
  const isSettled = conversation.isOpen && "ending" in next && next.ending === "settled";
  const newest = conversation.messages.findLast(isFromCreator);
  const reply = conversation.messages.findLast(isInConversation);
  if (!isSettled || !newest || !reply?.mark || !record.readings) return [];
  const [{ id, body }, key] = [reply.comment, keyOfText(newest)];
  const reason = "It notes, unseen, which comment settled the issue.";
  return settledKeyOf(body) === key
    ? []
    : [{ kind: "edit-reply", id, body: withSettledKey(body, key), reason }];
}

/** Noted last, so that a visit which was cut off is made again. */
function lastCount({ snapshot: { issue }, record }: IssueFacts): Effect[] {
  const isNews =
    issue.state === "closed" && hasReplied(record) && record.commentsWhenClosed !== issue.commentCount;
  const reason = "A closed issue is looked at again only for a new comment.";
  return isNews ? [{ kind: "note", fields: { commentsWhenClosed: issue.commentCount }, reason }] : [];
}

function workFor(facts: IssueFacts, next: Next): Answering {
  switch (next.next) {
    case "triage":
    case "reply":
      return answering(facts, next, next.occasion ?? next.reason);
    case "hand-over":
      return { effects: handOver(facts, next.to, next.cause, next.reason) };
    case "wait":
      return { effects: moveTo(facts, "awaitingResponse", next.reason) };
    case "complete":
      return { effects: moveTo(facts, "completed", next.reason) };
    case "ignore": {
      const isActive = isIn(facts, "processing") || isIn(facts, "awaitingResponse");
      // The record has no ending until the label is on, so a crash between the two label writes loses nothing.
      const known = facts.record.conversation;
      const isUnfinished = known === "open" || (known === undefined && next.ending === "handed-over");
      const isOwed =
        next.labels === "complete"
          ? isActive || isUnfinished
          : next.labels === "clear" && isIn(facts, "processing");
      return {
        effects: isOwed
          ? moveTo(facts, next.labels === "complete" ? "completed" : undefined, next.reason)
          : [],
      };
    }
  }
}

/**
 * A forge has no idempotency key, so two runs can both answer one comment, and a slow run's reply can land after
 * the reply to a later comment. Taken for Reeve's last word, that one would make the later comment look unanswered.
 */
function surplusReplies(messages: Message[]): Set<Message> {
  const places = new Map(messages.map(({ comment }, place) => [comment.id, place])).set(THE_ISSUE, -1);
  const answered = new Set<string>();
  const surplus = new Set<Message>();
  let furthest = -1;
  let needsPrecaution = !messages.some(isInConversation);
  for (const message of messages) {
    if (!message.mark) continue;
    if (isPrecaution(message)) {
      if (!needsPrecaution) surplus.add(message);
      needsPrecaution = false;
      continue;
    }
    const place = (isInConversation(message) ? places.get(message.mark.to) : undefined) ?? furthest;
    if (answered.has(message.mark.to) || place < furthest) surplus.add(message);
    answered.add(message.mark.to);
    furthest = Math.max(furthest, place);
  }
  return surplus;
}

function removal({ comment }: Message): Effect {
  return { kind: "remove-comment", id: comment.id, reason: "One reply is enough." };
}

const KEPT_REPLIES = 200;

/** What `reeve stats` counts. */
function figures(facts: IssueFacts, next: Next): Effect[] {
  const { record, snapshot } = facts;
  const { messages } = facts.conversation;
  const writtenAt = new Map(messages.map(({ comment }) => [comment.id, comment.createdAt]));
  const replySeconds = messages.flatMap(({ mark, comment }) =>
    mark
      ? (Date.parse(comment.createdAt) - Date.parse(writtenAt.get(mark.to) ?? snapshot.issue.createdAt)) /
        SECOND
      : [],
  );
  const fields = { replySeconds: replySeconds.slice(-KEPT_REPLIES), conversation: stateOf(facts, next) };
  const isKnown = isDeepStrictEqual(fields, {
    replySeconds: record.replySeconds,
    conversation: record.conversation,
  });
  return isKnown ? [] : [{ kind: "note", fields, reason: next.reason }];
}

function stateOf(facts: IssueFacts, next: Next): IssueRecord["conversation"] {
  const known = facts.record.conversation;
  if (next.next === "triage") return undefined;
  if (next.next !== "complete" && next.next !== "ignore") return "open";
  const isOver = isIn(facts, "completed") || !may(facts.policy, "label");
  // What ended it first stands: closing a settled issue is no stepping back.
  return next.ending && isOver && (known ?? "open") === "open" ? next.ending : known;
}
