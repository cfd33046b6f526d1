import type { Blocker } from "../../domain/blocker.ts";
import { block, type Condition, unmet } from "../../domain/condition.ts";
import { closeGate } from "../../gate/close.ts";
import type { GateFacts } from "../../gate/facts.ts";
import { mergeGate } from "../../gate/merge.ts";
import { may } from "../../policy/abilities.ts";
import { counts } from "../../readiness/strict.ts";
import { type CommentHolds, commentHolds } from "./comment-holds.ts";
import type { PullFacts } from "./facts.ts";
import { hasApprovalAttempt, holders } from "./orders.ts";
import { isSameSubject, subjectOf } from "./record.ts";
import { type Standing, standingOf } from "./standing.ts";

export type Judgement = {
  standing: Standing;
  gate: Condition;
  closing: Condition;
  /** The gate's unmet conditions, as far as they concern whoever does the merging. */
  holds: Condition[];
  /** Set once nothing but what people wrote can hold the merge. Until then, no prose is read. */
  reading: Pick<CommentHolds, "statements" | "readAt"> | undefined;
};

export function judge(facts: PullFacts): Judgement {
  const standing = standingOf(facts, facts);
  const { fixed, inferred, unread, ...reading } = commentHolds(facts, standing.override);
  const gateFacts = gateFactsOf(facts, standing, fixed);
  // A merge queue merges by itself, so what is in it is always about to merge.
  const isAboutToMerge =
    facts.snapshot.queue.entry !== undefined || holdsOf(mergeGate(gateFacts), facts).length === 0;
  const gate = mergeGate({
    ...gateFacts,
    objections: [...fixed, ...inferred, ...(isAboutToMerge ? unread : [])],
  });
  const closing =
    standing.decision === "close" && hasApprovalAttempt(facts.record, subjectOf(facts.pull))
      ? block("approval", "A maintainer has tried to approve it, so it stays open.")
      : closeGate(gateFacts, facts.reopenedByMaintainer);
  return {
    standing,
    gate,
    holds: holdsOf(gate, facts),
    closing,
    reading: isAboutToMerge ? reading : undefined,
  };
}

/** Where and how often Reeve may merge is of no concern to a person who merges by hand. */
function holdsOf(gate: Condition, { setup }: PullFacts): Condition[] {
  return unmet(gate).filter(
    ({ rule }) => (rule !== "branch" && rule !== "daily-cap") || may(setup.policy, "merge"),
  );
}

function gateFactsOf(
  facts: PullFacts,
  { decision, reason, inspection, override }: Standing,
  objections: Blocker[],
): GateFacts {
  const {
    snapshot,
    identity,
    writers,
    record,
    twins,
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
    isApprovedByMaintainer: override !== undefined,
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
    heldBy: holders(record),
    unapprovedTwins: twins
      .filter((twin) => standingOf(twin, facts).decision !== "approve")
      .map(({ pull }) => pull.number),
    policy,
    identity,
  };
}
