import { may } from "../policy/abilities.ts";
import { allowsBranch } from "../policy/branches.ts";
import type { Policy } from "../policy/schema.ts";
import type { PullFacts } from "../pulls/facts.ts";
import { judge } from "../pulls/judgement.ts";
import type { ReviewState } from "../pulls/review-state.ts";
import type { Mask } from "../text/secrets.ts";
import { type Revert, undoingsOf } from "../trust/reverts.ts";
import { conditionsOf } from "./conditions.ts";
import { outcomeOf } from "./item.ts";
import { asOf } from "./moment.ts";
import type { PastPull } from "./past.ts";

/** The loop's own judgement, with the gate's conditions sorted into held and unknown. */
export function judgePast(facts: PullFacts, { since }: PastPull, lost: string[]) {
  const judgement = judge(facts);
  const { gate, holds } = judgement;
  const earlyGate = judge({ ...facts, snapshot: asOf(facts.snapshot, since) }).gate;
  // A forge deletes old checks, so one that is missing now may well have passed then.
  const checks = gate.parts?.find(({ rule }) => rule === "checks");
  const areChecksGone = checks?.state === "wait";
  const conditions = conditionsOf({
    gate,
    holds,
    earlyGate,
    lost: areChecksGone ? [...lost, "checks"] : lost,
  });
  return { ...judgement, ...conditions };
}

/** Until it is admitted or ready there is no review, so the review is not what holds it. */
export function reviewHold({ decision, reason, hold }: Pick<ReviewState, "decision" | "reason" | "hold">) {
  const isWaiting = decision === "needs-human" && (hold === "admission" || hold === "draft");
  return { condition: isWaiting ? hold : "review", why: reason };
}

/** Gives the fields of an item that say what it is, and what people did with it. */
export function describer(reverts: Revert[], mask: Mask) {
  const undoingOf = undoingsOf(reverts);
  return async ({ snapshot, endedAt }: PastPull) => {
    const { number, title, url, author } = snapshot.pull;
    const isReverted = undoingOf({ number, commit: snapshot.ending?.commit }) === "reverted";
    return {
      id: String(number),
      title: await mask(title),
      url,
      author: author?.login ?? null,
      endedAt,
      outcome: outcomeOf(snapshot, isReverted),
    };
  };
}

/** Outside `autonomous` the loop recommends a merge into any branch, and so does a replay. */
export function branchNotes(pulls: PastPull[], policy: Policy): string[] {
  const bases = new Set(pulls.map(({ snapshot }) => snapshot.pull.base));
  const barred = [...bases].filter((base) => !allowsBranch(policy, base));
  if (barred.length === 0 || may(policy, "merge")) return [];
  return [`To merge by itself, Reeve would also need ${barred.join(", ")} named in \`merge.branches\`.`];
}
