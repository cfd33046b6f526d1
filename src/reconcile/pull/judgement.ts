import { block, type Condition, unmet } from "../../domain/condition.ts";
import { closeGate } from "../../gate/close.ts";
import type { GateFacts } from "../../gate/facts.ts";
import { mergeGate } from "../../gate/merge.ts";
import { may } from "../../policy/abilities.ts";
import { counts, strictBlockers } from "../../readiness/strict.ts";
import type { PullFacts } from "./facts.ts";
import { accepted, hasApprovalAttempt, holders } from "./orders.ts";
import { isSameSubject, subjectOf } from "./record.ts";
import { type Standing, standingOf } from "./standing.ts";

export type Judgement = {
  standing: Standing;
  gate: Condition;
  closing: Condition;
  /** The gate's unmet conditions, as far as they concern whoever does the merging. */
  holds: Condition[];
};

export function judge(facts: PullFacts): Judgement {
  const standing = standingOf(facts, facts);
  const gateFacts = gateFactsOf(facts, standing);
  const gate = mergeGate(gateFacts);
  // Where and how often Reeve may merge is of no concern to a person who merges by hand.
  const holds = unmet(gate).filter(
    ({ rule }) => (rule !== "branch" && rule !== "daily-cap") || may(facts.setup.policy, "merge"),
  );
  const closing =
    standing.decision === "close" && hasApprovalAttempt(facts.record, subjectOf(facts.pull))
      ? block("approval", "A maintainer has tried to approve it, so it stays open.")
      : closeGate(gateFacts, facts.reopenedByMaintainer);
  return { standing, gate, holds, closing };
}

function gateFactsOf(facts: PullFacts, { decision, reason, inspection, override }: Standing): GateFacts {
  const {
    snapshot,
    identity,
    writers,
    record,
    twins,
    setup: { policy },
  } = facts;
  const { head, base } = inspection?.subject ?? facts.pull;
  const approvals = accepted(record, "approve").map(({ accountId, at }) => ({ by: accountId, at }));
  return {
    snapshot,
    verdict: { decision, reason, head, base },
    objections: strictBlockers({
      snapshot,
      identity,
      policy: policy.readiness,
      writers,
      approvals,
      overriddenAt: override?.at,
    }),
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
