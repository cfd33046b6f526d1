import { type Condition, unmet } from "../domain/condition.ts";
import { may } from "../policy/abilities.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import type { Judgement } from "./judgement.ts";
import { mayTry, refusalOf } from "./refusals.ts";
import type { InLine } from "./update-line.ts";

/** Why Reeve never updates this branch. Empty where the policy has simply not asked it to. */
function obstacleOf({ setup: { policy }, pushStartsCi, isBranchShared }: PullFacts): string | undefined {
  if (!may(policy, "merge") || !policy.merge.updateBranch) return "";
  if (!pushStartsCi) return "A push with a job's token starts no CI, so Reeve does not update it. ";
  return isBranchShared
    ? "Its branch serves more than this pull request, so Reeve does not update it. "
    : undefined;
}

/** Whose move it is when the branch has to be updated. */
export function whoUpdates(facts: PullFacts): string {
  const obstacle = obstacleOf(facts) ?? (refusalOf(facts, "update") && "");
  if (obstacle !== undefined) return `${obstacle}Its author has to merge ${facts.pull.base} in, or rebase.`;
  return updatesBeforeApproval(facts)
    ? "Reeve updates it, one pull request at a time. Approve it after that, or the update dismisses the approval."
    : "Reeve updates it once nothing else holds it, one pull request at a time.";
}

/** Only once, or one that nobody reviews would be updated, and tested, after every merge. */
function updatesBeforeApproval({ snapshot, record }: PullFacts): boolean {
  return snapshot.dismissesApprovals === true && !record.inspection?.updatedFrom;
}

/** Whoever gave it is likely to give it again soon. */
function lostApproval({ snapshot, record }: PullFacts): boolean {
  return snapshot.reviews.some(
    ({ state, commit }) => state === "dismissed" && commit === record.update?.head,
  );
}

export function awaitsUpdate(facts: PullFacts, gate: Condition): boolean {
  // CI starts anew after an update, so what is missing from this head does not matter.
  const moot = new Set(partsNamed(gate, "expected-checks").flatMap(unmet));
  const open = unmet(gate).filter(
    (leaf) =>
      leaf.needs === "update" ||
      !(
        moot.has(leaf) ||
        (leaf.needs === "resolve" && leaf.state === "wait") ||
        (leaf.needs === "review" && updatesBeforeApproval(facts))
      ),
  );
  return (
    open.length > 0 &&
    open.every(({ needs }) => needs === "update") &&
    obstacleOf(facts) === undefined &&
    mayTry(facts, "update")
  );
}

/** Among the branches only: a leaf may be a check of any name. */
function partsNamed({ parts = [] }: Condition, rule: string): Condition[] {
  return parts.flatMap((part) => (part.parts && part.rule === rule ? part : partsNamed(part, rule)));
}

export function updateEffects(facts: PullFacts, { gate }: Judgement): Effect[] {
  if (!awaitsUpdate(facts, gate) || facts.isAnothersTurn) return [];
  return [{ kind: "update-branch", head: facts.pull.head, reason: "Being behind is all that holds it." }];
}

/** It keeps its turn while it waits for CI, or for an approval that the update cost it. */
export function placeInLine(facts: PullFacts, { gate, reviewState }: Judgement): InLine {
  if (facts.pull.state !== "open" || refusalOf(facts, "merge")) return "out";
  if (awaitsUpdate(facts, gate)) return "waiting";
  const isUnderWay =
    gate.state === "pass" ||
    reviewState.hold === "pushing" ||
    unmet(gate).some(
      ({ needs }) => needs === "ci" || needs === "forge" || (needs === "review" && lostApproval(facts)),
    );
  return isUnderWay && gate.state !== "block" ? "testing" : "out";
}
