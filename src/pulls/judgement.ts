import { type Condition, nextOf, type Unmet } from "../domain/condition.ts";
import type { PullRequest } from "../domain/pull.ts";
import { addressesIn } from "./commands/addresses.ts";
import { holders, standingHolds } from "./commands/hold.ts";
import { type CommentHolds, commentHolds } from "./comment-holds.ts";
import { openQuestions, type Question } from "./discussion/questions.ts";
import type { PullFacts } from "./facts.ts";
import { approved } from "./gate/approved.ts";
import { closeGate } from "./gate/close.ts";
import type { GateFacts } from "./gate/facts.ts";
import { holdsOf } from "./gate/holds.ts";
import { brokenPolicy, lastStep } from "./gate/last-step.ts";
import { mergeGate } from "./gate/merge.ts";
import { counts } from "./gate/objections.ts";
import { updateRemedy } from "./gate/updating.ts";
import { verdictRemedy } from "./gate/verdict-remedy.ts";
import { settling } from "./inline.ts";
import { isSameSubject, subjectOf } from "./record.ts";
import { refusalOf } from "./refusals.ts";
import { type ReviewState, reviewStateOf } from "./review-state.ts";

/** A pull request's `approved` condition, with the review that it was made from. */
export type Approval = { pull: PullRequest; condition: Condition; reviewState: ReviewState };

export type Judgement = {
  reviewState: ReviewState;
  gate: Condition;
  closing: Condition;
  /** The gate's unmet conditions, as far as they concern whoever does the merging. */
  holds: Unmet[];
  /** The one among them for a verdict that is no approval. */
  verdictHold: Unmet | undefined;
  /** Its own, and those of the other pull requests with its head. The gate and Reeve's check both go by them. */
  approvals: [own: Approval, ...others: Approval[]];
  /** The hold that says whose move it is, or with none the merge itself. */
  next: Unmet;
  /** What was said to Reeve, and is still to be put to the model. */
  questions: Question[];
  /** Set once nothing but what people wrote can hold the merge. Until then, no prose is read. */
  reading: Pick<CommentHolds, "statements" | "readAt"> | undefined;
};

/** Works out once what holds the pull request. Every view and every decision goes by the result. */
export function judge(facts: PullFacts): Judgement {
  const reviewState = reviewStateOf(facts, facts);
  const closing = closeGate(facts, reviewState);
  const { fixed, inferred, unread, ...reading } = commentHolds(facts, reviewState.override);
  // Of the others only the state and the need are read, so it does not matter whose closing words the cure.
  const verdictOf = (pull: PullRequest, state: ReviewState): GateFacts["verdict"] => {
    const { head, base } = state.inspection?.subject ?? pull;
    return {
      decision: state.decision,
      reason: state.reason,
      head,
      base,
      remedy: verdictRemedy(facts, state, closing),
    };
  };
  const approvalOf = (pull: PullRequest, reviewState: ReviewState): Approval => ({
    pull,
    reviewState,
    condition: approved({ pull, verdict: verdictOf(pull, reviewState) }),
  });
  const others = facts.sameHead.map((other) => approvalOf(other.pull, reviewStateOf(other, facts)));
  const questions = openQuestions(facts);
  const gate = mergeGate({
    ...gateFactsOf(facts, reviewState),
    verdict: verdictOf(facts.pull, reviewState),
    unapprovedSameHead: others
      .filter(({ condition }) => condition.state !== "pass")
      .map(({ pull }) => pull.number),
    questions,
    objections: fixed,
    prose: { inferred, unread },
  });
  const holds = holdsOf(gate, facts.setup.policy);
  return {
    reviewState,
    gate,
    closing,
    questions,
    holds,
    verdictHold: holds.find(({ isVerdict }) => isVerdict),
    approvals: [approvalOf(facts.pull, reviewState), ...others],
    next: nextOf([...holds, ...brokenPolicy(facts)]) ?? lastStep(facts),
    reading: holds.some(({ needs }) => needs === "reading") ? reading : undefined,
  };
}

function gateFactsOf(
  facts: PullFacts,
  reviewState: ReviewState,
): Omit<GateFacts, "questions" | "objections" | "verdict" | "unapprovedSameHead"> {
  const { inspection, override } = reviewState;
  const { snapshot, writers, record } = facts;
  const { policy } = facts.setup;
  return {
    ...facts,
    policy,
    outsiders: new Set(
      snapshot.reviews.flatMap(({ author }) =>
        author && !counts(author, { writers, policy: policy.readiness }) ? author.id : [],
      ),
    ),
    approvedAt: override?.at,
    isApprovalCarried: override !== undefined && override.subject.head !== facts.pull.head,
    updating: updateRemedy(facts),
    seenSince: new Date(record.seenSince ?? facts.now),
    measures: inspection?.measures,
    wasEjected:
      snapshot.queue.isEnabled &&
      !snapshot.queue.entry &&
      isSameSubject(record.queued, subjectOf(facts.pull)),
    resolving: {
      ids: new Set(settling(facts, reviewState, true).map(({ id }) => id)),
      refusal: refusalOf(facts, "settle")?.reason,
    },
    heldBy: holders(record),
    holdUrl: addressesIn(snapshot).get(standingHolds(record).at(-1)?.id ?? ""),
  };
}
