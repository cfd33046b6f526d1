import { unmet } from "../domain/condition.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import { awaitsUpdate } from "./gate/updating.ts";
import type { Judgement } from "./judgement.ts";
import { refusalOf } from "./refusals.ts";
import type { InLine } from "./update-line.ts";

/** Whoever gave it is likely to give it again soon. */
function lostApproval({ snapshot, record }: PullFacts): boolean {
  return snapshot.reviews.some(
    ({ state, commit }) => state === "dismissed" && commit === record.update?.head,
  );
}

export function updateEffects(facts: PullFacts, { gate }: Judgement): Effect[] {
  if (!awaitsUpdate(facts, gate) || facts.isUpdateLocked) return [];
  return [{ kind: "update-branch", head: facts.pull.head, reason: "Being behind is all that holds it." }];
}

/** It keeps the update lock while it waits for CI, or for an approval that the update cost it. */
export function placeInLine(facts: PullFacts, { gate }: Judgement): InLine {
  if (facts.pull.state !== "open" || refusalOf(facts, "merge")) return "out";
  if (awaitsUpdate(facts, gate)) return "waiting";
  const isUnderWay =
    gate.state === "pass" ||
    unmet(gate).some(
      ({ move, needs }) =>
        move === "ci" || move === "forge" || needs === "quiet" || (needs === "review" && lostApproval(facts)),
    );
  return isUnderWay && gate.state !== "block" ? "testing" : "out";
}
