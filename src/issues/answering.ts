import { SAYS_NOTHING } from "../comments/replies/reading.ts";
import { hasLabel } from "../domain/labels.ts";
import { modelSettingsHash, retryAfterFailure } from "../engine/backoff.ts";
import { may } from "../policy/abilities.ts";
import { basisOf } from "./basis.ts";
import { mayClose } from "./closing.ts";
import type { Effect } from "./effects.ts";
import { addLabel, isIn, moveTo } from "./labels.ts";
import {
  callsMaintainer,
  invitesAnswer,
  isPrecaution,
  lastCommandIn,
  type Message,
  type ReplyKind,
} from "./messages.ts";
import type { Owed } from "./next.ts";
import type { IssueFacts } from "./observe.ts";
import { withReading } from "./readings.ts";
import type { IssueRecord } from "./record.ts";
import { isSuspect } from "./vulnerability.ts";
import { HAND_OVERS, replyComment } from "./wording.ts";

export type Answering = { effects: Effect[]; retryAt?: Date; hold?: string };

/** The last failure over this comment, unless the model or the budget has changed since. */
function setbackOver(to: string, { record: { setback }, model, policy }: IssueFacts) {
  return setback?.to === to && setback.means === modelSettingsHash(model, policy) ? setback : undefined;
}

/** Have the model read a comment, unless it has just failed to. */
export function reading(facts: IssueFacts, message: Message): Answering {
  const setback = setbackOver(message.comment.id, facts);
  const retryAt = setback && retryAfterFailure(setback);
  if (!setback || !retryAt || retryAt <= facts.now)
    return { effects: [{ kind: "read", message, reason: "There is a new comment." }] };
  const hold = setback.failure.message;
  return { effects: isIn(facts, "processing") ? outOfProcessing(facts, "reply", hold) : [], hold, retryAt };
}

/** It is Reeve's turn: have a reply written, and post it. */
export function answering(facts: IssueFacts, owed: Owed, reason: string): Answering {
  const { record, model, now } = facts;
  const { to } = owed;
  const basis = basisOf(facts, owed.next, to);
  const stored = record.draft?.basis === basis ? record.draft : undefined;
  const draft = owed.isVulnerability && stored?.kind !== "security" ? undefined : stored;
  const setback = setbackOver(to, facts);
  const paused = (hold: string, retryAt?: Date) => ({
    effects: [...outOfProcessing(facts, owed.next, hold), ...precaution(facts, to, setback?.precaution)],
    hold,
    retryAt,
  });

  if (setback) {
    const retryAt = retryAfterFailure(setback);
    if (!retryAt) return { effects: givingUp(facts, owed, setback.failure.message) };
    if (retryAt > now) return paused(setback.failure.message, retryAt);
  }
  if (!draft && !model && !owed.isVulnerability && !isSuspect(facts, owed))
    return paused("No model is set up, so Reeve cannot write it.");
  // A retry may well fail again, and a label that comes and goes each time is noise.
  const processing = may(facts.policy, "reply") && !setback ? moveTo(facts, "processing", reason) : [];
  return {
    effects: [
      ...(owed.isAside ? moveTo(facts, "awaitingResponse", "It is the creator's turn.") : processing),
      ...(draft ? posting(facts, draft, owed, reason) : [{ kind: "draft" as const, owed, basis, reason }]),
    ],
  };
}

function outOfProcessing(facts: IssueFacts, task: Owed["next"], reason: string): Effect[] {
  const isAwaited = task === "reply" && facts.conversation.messages.some(invitesAnswer);
  if (!isAwaited) return isIn(facts, "processing") ? moveTo(facts, undefined, reason) : [];
  return moveTo(facts, "awaitingResponse", reason);
}

/** While the model cannot be asked, what may be a vulnerability is treated as one. Triage is still owed. */
function precaution(facts: IssueFacts, to: string, text: string | undefined): Effect[] {
  if (!text || facts.conversation.messages.some(({ role }) => role === "reeve")) return [];
  const reason = "Its words suggest a vulnerability, and the model could not be asked.";
  return [
    ...addLabel(facts, "handOver", reason),
    { kind: "reply", to, body: replyComment(to, "precaution", text), reason },
  ];
}

/** A second person's question that the model will not answer must not end the creator's conversation. */
function givingUp(facts: IssueFacts, { to, isAside }: Owed, reason: string): Effect[] {
  const message = facts.conversation.messages.find(({ comment }) => comment.id === to);
  if (!isAside || !message) return handOver(facts, to, "failure", reason);
  const readings = withReading(facts.record.readings, message, SAYS_NOTHING);
  return [{ kind: "note", fields: { readings }, reason }];
}

type StoredDraft = NonNullable<IssueRecord["draft"]>;

function kindOf(facts: IssueFacts, { kind }: StoredDraft, { isAside }: Owed): ReplyKind {
  if (isAside) return kind === "security" ? "aside-security" : "aside";
  if (kind !== "rejects") return kind;
  return may(facts.policy, "close") && mayClose(facts) ? "closes" : "declines";
}

function posting(facts: IssueFacts, draft: StoredDraft, owed: Owed, reason: string): Effect[] {
  const { to, text, closeReason } = draft;
  const willConverse = facts.policy.commentHandling.enabled;
  const body = replyComment(to, kindOf(facts, draft, owed), text, { closeReason, willConverse });
  const earlier = facts.conversation.messages.find(isPrecaution)?.comment;
  if (draft.kind === "security") {
    // Edited in, the warning would stand before a command that was given without it, and look answered by that.
    const inPlace = lastCommandIn(facts.conversation.messages).lastCommand ? undefined : earlier;
    return [
      ...addLabel(facts, "handOver", "It may be a vulnerability."),
      inPlace ? { kind: "edit-reply", id: inPlace.id, body, reason } : { kind: "reply", to, body, reason },
    ];
  }
  const labels = draft.labels
    .filter((name) => !hasLabel(facts.snapshot.issue.labels, name))
    .map((name) => ({ name, color: "ededed", description: "" }));
  const name = facts.policy.issues.labels.handOver;
  return [
    ...(earlier && isIn(facts, "handOver")
      ? [{ kind: "remove-label" as const, name, reason: "It is no vulnerability." }]
      : []),
    ...(labels.length > 0 ? [{ kind: "add-labels" as const, labels, reason: "Chosen by triage." }] : []),
    { kind: "reply", to, body, reason },
  ];
}

/** The reply ends it, so the call for a maintainer goes before it, and `completed` follows from it. */
export function handOver(
  facts: IssueFacts,
  to: string,
  cause: keyof typeof HAND_OVERS,
  reason: string,
): Effect[] {
  return [
    ...addLabel(facts, "handOver", reason),
    { kind: "reply", to, body: replyComment(to, "hands-over", HAND_OVERS[cause]), reason },
  ];
}

/** Takes the call for a maintainer off once for each command, so that they can put it back by hand. */
export function takeBack(facts: IssueFacts): Effect[] {
  const { lastCommand, since } = lastCommandIn(facts.conversation.messages);
  if (!lastCommand || lastCommand.command === "stop" || facts.record.takenBackBy === lastCommand.comment.id)
    return [];
  if (since.some(callsMaintainer)) return [];
  const reason = `A maintainer said \`/reeve ${lastCommand.command}\`.`;
  return isIn(facts, "handOver")
    ? [{ kind: "remove-label", name: facts.policy.issues.labels.handOver, reason }]
    : [{ kind: "note", fields: { takenBackBy: lastCommand.comment.id }, reason }];
}
