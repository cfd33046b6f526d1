import { hasLabel } from "../domain/labels.ts";
import { modelSettingsHash, retryAfterFailure } from "../engine/backoff.ts";
import { may } from "../policy/abilities.ts";
import { basisOf } from "./basis.ts";
import { mayClose } from "./closing.ts";
import { handOverText, replyComment } from "./conversation/comments.ts";
import { plainTriage } from "./conversation/draft.ts";
import type { Next } from "./conversation/next.ts";
import { invitesAnswer, lastOrder } from "./conversation/turn.ts";
import type { Effect } from "./effects.ts";
import type { IssueFacts } from "./observe.ts";
import type { IssueRecord } from "./record.ts";
import { addLabel, isIn, moveTo } from "./state-labels.ts";

export type Answering = { effects: Effect[]; retryAt?: Date; hold?: string };

type Turn = Next & { next: "triage" | "reply" };

/** It is Reeve's turn: have a reply written, and post it. */
export function answering(facts: IssueFacts, turn: Turn): Answering {
  const {
    record,
    model,
    now,
    snapshot: { issue },
    conversation: { turns },
    isByMaintainer,
  } = facts;
  const { to, reason } = turn;
  const basis = basisOf(facts, turn.next, to);
  const draft = record.draft?.basis === basis ? record.draft : undefined;
  const setback =
    record.setback?.to === to && record.setback.means === modelSettingsHash(model, facts.policy)
      ? record.setback
      : undefined;
  const paused = (hold: string, retryAt?: Date) => ({
    effects: outOfProcessing(facts, turn, hold),
    hold,
    retryAt,
  });

  if (setback) {
    const retryAt = retryAfterFailure(setback);
    if (!retryAt) return { effects: handOver(facts, to, "failure", setback.failure.message) };
    if (retryAt > now) return paused(setback.failure.message, retryAt);
  }
  const isPlain = turn.next === "triage" && plainTriage({ issue, turns, isByMaintainer }) !== undefined;
  if (!draft && !model && !isPlain) return paused("No model is set up, so Reeve cannot write it.");
  // A retry may well fail again, and a label that comes and goes each time is noise.
  const processing = may(facts.policy, "reply") && !setback ? moveTo(facts, "processing", reason) : [];
  return {
    effects: [
      ...processing,
      ...(draft
        ? posting(facts, draft, reason)
        : [{ kind: "draft" as const, task: turn.next, to, basis, reason }]),
    ],
  };
}

function outOfProcessing(facts: IssueFacts, { next }: Turn, reason: string): Effect[] {
  const isAwaited = next === "reply" && facts.conversation.turns.some(invitesAnswer);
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
  cause: Parameters<typeof handOverText>[0],
  reason: string,
): Effect[] {
  return [
    ...addLabel(facts, "handOver", reason),
    { kind: "reply", to, body: replyComment(to, "hands-over", handOverText(cause)), reason },
  ];
}

/** Takes the call for a maintainer off once for each order, so that they can put it back by hand. */
export function takeBack(facts: IssueFacts): Effect[] {
  const { order, since } = lastOrder(facts.conversation.turns);
  if (!order || order.command === "stop" || facts.record.takenBackBy === order.comment.id) return [];
  if (since.some(({ mark }) => mark?.kind === "hands-over" || mark?.kind === "security")) return [];
  const reason = `A maintainer said \`/reeve ${order.command}\`.`;
  return isIn(facts, "handOver")
    ? [{ kind: "remove-label", name: facts.policy.issues.labels.handOver, reason }]
    : [{ kind: "note", fields: { takenBackBy: order.comment.id }, reason }];
}
