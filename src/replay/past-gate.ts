import { type Condition, type Replaying, unmet } from "../domain/condition.ts";
import type { Policy } from "../policy/schema.ts";
import type { PullFacts } from "../pulls/facts.ts";
import { countedName } from "../pulls/gate/rules.ts";
import { judge } from "../pulls/judgement.ts";
import { asOf } from "./as-it-stood.ts";
import type { PastPull } from "./past.ts";

type Basis = NonNullable<Replaying["basis"]>;

const nameOf = ({ countedAs, rule }: Condition) => countedAs ?? rule;
const counted = ({ parts = [] }: Condition) =>
  parts.flatMap((part) => (part.countsParts && part.parts) || part);

/**
 * The loop's own judgement, with the gate's conditions sorted into those that would have held, and those that
 * cannot be reconstructed. `lost` is what else is unknown for this pull request.
 */
export function judgePast(given: PullFacts, { since, endedAt, snapshot }: PastPull, lost: Basis[]) {
  const facts = { ...given, now: new Date(endedAt), labelsToday: snapshot.pull.labels };
  const judgement = judge(facts);
  const { gate, holds } = judgement;
  const isUnknown = ({ basis, state }: Condition) =>
    // A forge deletes old checks, so one that is missing now may well have passed then.
    basis === "moment" || (basis === "checks" && state === "wait") || lost.some((one) => one === basis);
  // Reeve merges as soon as it may, so an objection counts only if it was already there when the last head came.
  const early = judge({ ...facts, snapshot: asOf(facts.snapshot, since) }).gate;
  const speakers = new Map(
    counted(early).map((part) => [nameOf(part), unmet(part).map(({ source }) => source)]),
  );
  const held = counted(gate).flatMap((part) => {
    const hold = unmet(part).find(
      (one) =>
        holds.includes(one) && (part.basis !== "words" || speakers.get(nameOf(part))?.includes(one.source)),
    );
    return hold && !isUnknown(part) ? { condition: nameOf(part), why: hold.why } : [];
  });
  return {
    ...judgement,
    // A draft is held both as a draft and for want of a review.
    holds: [...new Map(held.map((hold) => [hold.condition, hold])).values()],
    unknown: counted(gate)
      .filter(isUnknown)
      .map((part) => ("isVerdict" in part ? "review" : nameOf(part))),
  };
}

/** The names that the policy's own rules and its freeze are counted under. */
export const ownConditions = ({ merge: { rules, freeze } }: Policy) => [
  ...rules.map(countedName),
  ...(freeze.length > 0 ? ["freeze"] : []),
];
