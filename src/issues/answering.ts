import { hasLabel } from "../domain/labels.ts";
import { modelSettingsHash, retryAfterFailure } from "../engine/backoff.ts";
import { may } from "../policy/abilities.ts";
import { basisOf } from "./basis.ts";
import { mayClose } from "./closing.ts";
import { plainTriage } from "./draft.ts";
import type { Effect } from "./effects.ts";
import { addLabel, isIn, moveTo } from "./labels.ts";
import { invitesAnswer, lastCommandIn } from "./messages.ts";
import type { Next } from "./next.ts";
import type { IssueFacts } from "./observe.ts";
import type { IssueRecord } from "./record.ts";
import { HAND_OVERS, replyComment } from "./wording.ts";

export type Answering = { effects: Effect[]; retryAt?: Date; hold?: string };

type Owed = Next & { next: "triage" | "reply" };

/** It is Reeve's turn: have a reply written, and post it. */
export function answering(facts: IssueFacts, owed: Owed): Answering {
  const { record, model, now, snapshot, conversation, isByMaintainer } = facts;
  const { to, reason } = owed;
  const basis = basisOf(facts, owed.next, to);
  const draft = record.draft?.basis === basis ? record.draft : undefined;
  const setback =
    record.setback?.to === to && record.setback.means === modelSettingsHash(model, facts.policy)
      ? record.setback
      : undefined;
  const paused = (hold: string, retryAt?: Date) => ({
    effects: outOfProcessing(facts, owed, hold),
    hold,
    retryAt,
  });

  if (setback) {
    const retryAt = retryAfterFailure(setback);
    if (!retryAt) return { effects: handOver(facts, to, "failure", setback.failure.message) };
    if (retryAt > now) return paused(setback.failure.message, retryAt);
  }
  const report = { issue: snapshot.issue, messages: conversation.messages, isByMaintainer };
  const isPlain = owed.next === "triage" && plainTriage(report) !== undefined;
  if (!draft && !model && !isPlain) return paused("No model is set up, so Reeve cannot write it.");
  // A retry may well fail again, and a label that comes and goes each time is noise.
  const processing = may(facts.policy, "reply") && !setback ? moveTo(facts, "processing", reason) : [];
  return {
    effects: [
      ...processing,
      ...(draft
        ? posting(facts, draft, reason)
        : [{ kind: "draft" as const, task: owed.next, to, basis, reason }]),
    ],
  };
}

function outOfProcessing(facts: IssueFacts, { next }: Owed, reason: string): Effect[] {
  const isAwaited = next === "reply" && facts.conversation.messages.some(invitesAnswer);
  if (!isAwaited) return isIn(facts, "processing") ? moveTo(facts, undefined, reason) : [];
  return moveTo(facts, "awaitingResponse", reason);
}

function posting(facts: IssueFacts, draft: NonNullable<IssueRecord["draft"]>, reason: string): Effect[] {
  const { to, text, closeReason } = draft;
  const kind =
    draft.kind !== "rejects"
      ? draft.kind
      : may(facts.policy, "close") && mayClose(facts)
        ? "closes"
        : "declines";
  const willConverse = facts.policy.commentHandling.enabled;
  const labels = draft.labels
    .filter((name) => !hasLabel(facts.snapshot.issue.labels, name))
    .map((name) => ({ name, color: "ededed", description: "" }));
  return [
    ...(labels.length > 0 ? [{ kind: "add-labels" as const, labels, reason: "Chosen by triage." }] : []),
    ...(kind === "security" ? addLabel(facts, "handOver", "It may be a vulnerability.") : []),
    { kind: "reply", to, body: replyComment(to, kind, text, { closeReason, willConverse }), reason },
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
  if (since.some(({ mark }) => mark?.kind === "hands-over" || mark?.kind === "security")) return [];
  const reason = `A maintainer said \`/reeve ${lastCommand.command}\`.`;
  return isIn(facts, "handOver")
    ? [{ kind: "remove-label", name: facts.policy.issues.labels.handOver, reason }]
    : [{ kind: "note", fields: { takenBackBy: lastCommand.comment.id }, reason }];
}
