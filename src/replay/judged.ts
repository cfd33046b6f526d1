import { may } from "../policy/abilities.ts";
import { allowsBranch } from "../policy/branches.ts";
import type { Policy } from "../policy/schema.ts";
import type { PullFacts } from "../pulls/facts.ts";
import { judge } from "../pulls/judgement.ts";
import type { Mask } from "../text/secrets.ts";
import { type Revert, undoingsOf } from "../trust/reverts.ts";
import { type Basis, conditionsOf } from "./conditions.ts";
import { outcomeOf } from "./item.ts";
import { asOf } from "./moment.ts";
import type { PastPull } from "./past.ts";

/** The loop's own judgement, with the gate's conditions sorted into held and unknown. */
export function judgePast(facts: PullFacts, { since }: PastPull, lost: Basis[]) {
  const judgement = judge(facts);
  const early = judge({ ...facts, snapshot: asOf(facts.snapshot, since) }).gate;
  return { ...judgement, ...conditionsOf(judgement, early, lost) };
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
