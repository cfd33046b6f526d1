import { unmet } from "../../domain/condition.ts";
import { may } from "../../policy/abilities.ts";
import { groupCheckEffects } from "./check.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import type { Judgement } from "./judgement.ts";
import { commandFor } from "./orders.ts";
import { isSameSubject, subjectOf } from "./record.ts";
import { mayTry } from "./refusals.ts";

export function endingEffects(facts: PullFacts, judgement: Judgement): Effect[] {
  const { gate, closing } = judgement;
  const { pull, snapshot, setup } = facts;
  if (setup.fault || snapshot.queue.entry) return [];
  if (closing.state === "pass") return [{ kind: "close", reason: closing.why }];
  if (mayUpdate(facts, judgement))
    return [{ kind: "update-branch", head: pull.head, reason: "Being behind is all that holds it." }];
  if (gate.state !== "pass" || !mayTry(facts, "merge")) return [];
  const { method = "squash", maxPerDay } = setup.policy.merge;
  return [{ kind: "merge", head: pull.head, method, maxPerDay, reason: gate.why }];
}

function mayUpdate(facts: PullFacts, { gate, standing }: Judgement): boolean {
  const isOnlyBehind =
    facts.snapshot.protection === "behind" && unmet(gate).every(({ rule }) => rule === "protection");
  // An update makes a new commit, which a maintainer's command would no longer cover.
  const restsOnCommand = standing.override ?? commandFor(facts.record, "review", subjectOf(facts.pull));
  return facts.setup.policy.merge.updateBranch && isOnlyBehind && !restsOnCommand && mayTry(facts, "update");
}

/** The queue merges by itself, so while it holds the pull request the gate must keep being true. */
export function queueEffects(facts: PullFacts, { gate, standing }: Judgement): Effect[] {
  const { snapshot, record, pull, setup } = facts;
  if (!snapshot.queue.entry) return [];
  // The queue judges conflicts itself, and each merge ahead makes the forge forget them for a moment.
  const [broken] = unmet(gate).filter(({ rule, state }) => !(rule === "conflicts" && state === "wait"));
  // What a maintainer queued against the gate is their decision.
  if (broken && (record.queued || wasCutOffMerging(facts))) return [{ kind: "dequeue", reason: broken.why }];
  const isNewlyTrue = !broken && may(setup.policy, "merge") && !isSameSubject(record.queued, subjectOf(pull));
  if (isNewlyTrue) return [{ kind: "note", fields: { queued: subjectOf(pull) }, reason: gate.why }];
  return groupCheckEffects(facts, standing);
}

/** The call may have queued it, and Reeve never heard. */
function wasCutOffMerging({ record, pull }: PullFacts): boolean {
  return record.log.some(
    ({ key, commit, outcome }) => key.startsWith("merge:") && commit === pull.head && outcome === "begun",
  );
}
