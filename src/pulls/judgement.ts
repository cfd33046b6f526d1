import type { Blocker } from "../domain/blocker.ts";
import { block, type Condition, unmet } from "../domain/condition.ts";
import { may } from "../policy/abilities.ts";
import { hasApprovalAttempt } from "./commands/approve.ts";
import { holders } from "./commands/hold.ts";
import { type CommentHolds, commentHolds } from "./comment-holds.ts";
import type { PullFacts } from "./facts.ts";
import { closeGate } from "./gate/close.ts";
import type { GateFacts } from "./gate/facts.ts";
import { mergeGate } from "./gate/merge.ts";
import { counts } from "./gate/objections.ts";
import { settling } from "./inline.ts";
import { isSameSubject, subjectOf } from "./record.ts";
import { refusalOf } from "./refusals.ts";
import { type ReviewState, reviewStateOf } from "./review-state.ts";
import { awaitsUpdate, whoUpdates } from "./updating.ts";

export type Judgement = {
  reviewState: ReviewState;
  gate: Condition;
  closing: Condition;
  /** The gate's unmet conditions, as far as they concern whoever does the merging. */
  holds: Condition[];
  /** Set once nothing but what people wrote can hold the merge. Until then, no prose is read. */
  reading: Pick<CommentHolds, "statements" | "readAt"> | undefined;
};

export function judge(facts: PullFacts): Judgement {
  const reviewState = reviewStateOf(facts, facts);
  const { fixed, inferred, unread, ...reading } = commentHolds(facts, reviewState.override);
  const gateFacts = gateFactsOf(facts, reviewState, fixed);
  const unspoken = mergeGate(gateFacts);
  // A merge queue merges by itself, and an update is a push to a branch that someone may have objected to.
  const { queue } = facts.snapshot;
  const isAboutToMerge =
    queue.entry !== undefined ||
    holdsOf(unspoken, facts).every(({ needs }) => needs === "resolve") ||
    awaitsUpdate(facts, unspoken);
  const spoken = { ...gateFacts, objections: [...fixed, ...inferred, ...(isAboutToMerge ? unread : [])] };
  const ifAble = mergeGate(spoken);
  // This hold asks a maintainer to queue it, so it shows only once all else has passed.
  const cannotEnqueue =
    ifAble.state === "pass" &&
    may(facts.setup.policy, "merge") &&
    queue.isEnabled &&
    !queue.entry &&
    !facts.pushStartsCi;
  const gate = cannotEnqueue ? mergeGate({ ...spoken, cannotEnqueue }) : ifAble;
  const closing =
    reviewState.decision === "close" && hasApprovalAttempt(facts.record, subjectOf(facts.pull))
      ? block("approval", "A maintainer has tried to approve it, so it stays open.")
      : closeGate(gateFacts, facts.reopenedByMaintainer);
  return {
    reviewState,
    gate,
    holds: holdsOf(gate, facts),
    closing,
    reading: isAboutToMerge ? reading : undefined,
  };
}

/** Whether Reeve may merge there, today and on this store is of no concern to a person who merges by hand. */
const ONLY_FOR_REEVE = ["branch", "daily-cap", "store"];

function holdsOf({ parts = [] }: Condition, { setup, evidence }: PullFacts): Condition[] {
  return (
    parts
      .filter(({ rule }) => may(setup.policy, "merge") || !ONLY_FOR_REEVE.includes(rule))
      // Until it is read, the verdict or a check is unmet too, and says more.
      .filter(({ rule }) => rule !== "tested" || evidence)
      .flatMap(unmet)
  );
}

function gateFactsOf(facts: PullFacts, reviewState: ReviewState, objections: Blocker[]): GateFacts {
  const { decision, reason, inspection, override } = reviewState;
  const {
    snapshot,
    identity,
    writers,
    record,
    sameHead,
    setup: { policy },
  } = facts;
  const { head, base } = inspection?.subject ?? facts.pull;
  return {
    snapshot,
    verdict: { decision, reason, head, base },
    objections,
    outsiders: new Set(
      snapshot.reviews.flatMap(({ author }) =>
        author && !counts(author, { writers, policy: policy.readiness }) ? author.id : [],
      ),
    ),
    approvedAt: override?.at,
    isApprovalCarried: override !== undefined && override.subject.head !== facts.pull.head,
    evidence: facts.evidence,
    updating: whoUpdates(facts),
    seenSince: new Date(record.seenSince ?? facts.now),
    now: facts.now,
    isStoreLost: facts.isStoreLost ?? false,
    fix: facts.isFix ? { isApprovedByPerson: facts.isApprovedByPerson ?? false } : undefined,
    trust: facts.trust,
    measures: inspection?.measures,
    signedOff: facts.signedOff,
    below: facts.below,
    otherMergesToday: facts.otherMergesToday,
    wasEjected:
      snapshot.queue.isEnabled &&
      !snapshot.queue.entry &&
      isSameSubject(record.queued, subjectOf(facts.pull)),
    resolving: {
      ids: new Set(settling(facts, reviewState, true).map(({ id }) => id)),
      refusal: refusalOf(facts, "settle")?.reason,
    },
    heldBy: holders(record),
    unapprovedSameHead: sameHead
      .filter((other) => reviewStateOf(other, facts).decision !== "approve")
      .map(({ pull }) => pull.number),
    policy,
    identity,
  };
}
