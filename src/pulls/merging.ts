import type { MergeOutcome } from "../adapters/forge/port.ts";
import { inWords, unmet } from "../domain/condition.ts";
import { may } from "../policy/abilities.ts";
import { groupCheckEffects } from "./check.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import type { Judgement } from "./judgement.ts";
import { hasLapsed, isSameSubject, subjectOf } from "./record.ts";
import { mayTry } from "./refusals.ts";
import { goesByTrain } from "./train/condition.ts";
import { updateEffects } from "./updating.ts";

export function endingEffects(facts: PullFacts, judgement: Judgement): Effect[] {
  const { gate, closing } = judgement;
  const { pull, snapshot, setup } = facts;
  if (setup.fault || snapshot.queue.entry || facts.record.pendingMerge) return [];
  if (closing.state === "pass") return [{ kind: "close", reason: closing.why }];
  if (gate.state !== "pass") return updateEffects(facts, judgement);
  if (!mayTry(facts, "merge")) return [];
  const { method = "squash", maxPerDay, upToDate } = setup.policy.merge;
  const baseCommit =
    (upToDate || goesByTrain(facts)) && !snapshot.queue.isEnabled ? pull.baseCommit : undefined;
  return [{ kind: "merge", head: pull.head, baseCommit, method, maxPerDay, reason: gate.why }];
}

/** A merge that outlasted the call counts as done only once the pull request itself shows as merged. */
export function mergeResultEffects({ record, pull, mergeResult, now }: PullFacts): Effect[] {
  const pending = record.pendingMerge;
  if (!pending) return [];
  const ended = (result: MergeOutcome): Effect[] => [
    { kind: "merge-result", pending, result, reason: "The forge was merging it in the background." },
  ];
  // A push cancels the request.
  if (pull.head !== pending.subject.head) return ended({ result: "moved" });
  if (pull.state === "merged") return ended({ result: "merged" });
  if (pull.state === "closed") return ended({ result: "refused", refusal: "It was closed first." });
  if (mergeResult && mergeResult.result !== "pending" && mergeResult.result !== "merged")
    return ended(mergeResult);
  // Asking again is safe: while one request is pending, the forge takes no second.
  return hasLapsed(pending.turn, now) ? ended({ result: "later" }) : [];
}

/** The queue merges by itself, so while it holds the pull request the gate must keep being true. */
export function queueEffects(facts: PullFacts, judgement: Judgement): Effect[] {
  const { gate } = judgement;
  const { snapshot, record, pull, setup } = facts;
  if (!snapshot.queue.entry) return [];
  // Each merge ahead makes the forge forget the conflicts for a moment, and the queue does its own testing.
  const [broken] = unmet(gate).filter(({ move }) => move !== "forge");
  // What a maintainer queued against the gate is their decision.
  if (broken && (record.queued || wasCutOffMerging(facts)))
    return [{ kind: "dequeue", reason: inWords(broken) }];
  const isNewlyTrue = !broken && may(setup.policy, "merge") && !isSameSubject(record.queued, subjectOf(pull));
  if (isNewlyTrue) return [{ kind: "note", fields: { queued: subjectOf(pull) }, reason: gate.why }];
  return groupCheckEffects(facts, judgement);
}

/** The call may have queued it, and Reeve never heard. */
function wasCutOffMerging({ record, pull }: PullFacts): boolean {
  return record.attempts.unansweredMerges.some(({ commit }) => commit === pull.head);
}
