import { blocks } from "../domain/finding.ts";
import { addUsage, NO_USAGE } from "../domain/review.ts";
import { ACTIONS, type Action, OUTCOMES, type ReplayItem } from "./item.ts";

/** `items` counts pull requests or commits. */
export type Count = { name: string; items: number };

export type Tally = ReturnType<typeof tally>;

export type Pair = Pick<ReplayItem, "action" | "outcome" | "endedByReeve">;

/** They agree if both let it in for good, or neither did. Undefined: it is left out of the agreement. */
export function agrees({ action, outcome, endedByReeve }: Pair): boolean | undefined {
  return action === "unknown" || endedByReeve ? undefined : (action === "merge") === (outcome === "merged");
}

/** Each list of counts has the most frequent first. */
export function tally(items: ReplayItem[], ownConditions: string[] = []) {
  const idsOf = (action: Action) =>
    items.filter((item) => item.action === action && agrees(item) === false).map(({ id }) => id);
  const compared = items.filter((item) => agrees(item) !== undefined);
  const agreed = compared.filter(agrees).length;
  const heldAlone = compared.filter(
    (item) => item.action === "hold" && !agrees(item) && item.holds.length === 1,
  );
  const byPeople = items.filter(({ endedByReeve }) => !endedByReeve);
  return {
    table: recordOf(ACTIONS, (action) =>
      recordOf(
        OUTCOMES,
        (outcome) => byPeople.filter((item) => item.action === action && item.outcome === outcome).length,
      ),
    ),
    agreement: {
      agreed,
      compared: compared.length,
      share: compared.length > 0 ? agreed / compared.length : null,
    },
    wrongMerges: idsOf("merge"),
    wrongCloses: idsOf("close"),
    heldButKept: idsOf("hold"),
    /** They are in neither the table nor the agreement. */
    endedByReeve: items.filter(({ endedByReeve }) => endedByReeve).map(({ id }) => id),
    holds: counted(items, ({ holds }) => holds.map(({ condition }) => condition)).map((count) => ({
      ...count,
      /** Those that people kept and nothing else held. */
      alone: heldAlone.filter(({ holds: [only] }) => only?.condition === count.name).length,
    })),
    rules: ownConditions.map((name) => effectOf(name, items)),
    unknown: counted(items, ({ unknown }) => unknown),
    blockers: counted(items, ({ findings }) => findings.filter(blocks).map(({ source }) => source)),
    usage: items.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
  };
}

/** `changed` are those that would have merged but for this condition. */
function effectOf(name: string, items: ReplayItem[]) {
  const held = items.filter(({ holds }) => holds.some(({ condition }) => condition === name));
  return {
    name,
    held: held.length,
    changed: held.filter(({ action, holds }) => action === "hold" && holds.length === 1).map(({ id }) => id),
    unknown: items.filter(({ unknown }) => unknown.includes(name)).length,
  };
}

function recordOf<Key extends string, Value>(keys: readonly Key[], valueAt: (key: Key) => Value) {
  return Object.fromEntries(keys.map((key) => [key, valueAt(key)])) as Record<Key, Value>;
}

function counted(items: ReplayItem[], namesOf: (item: ReplayItem) => string[]): Count[] {
  const counts = new Map<string, number>();
  for (const name of items.flatMap((item) => [...new Set(namesOf(item))]))
    counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts]
    .map(([name, amount]) => ({ name, items: amount }))
    .sort((one, other) => other.items - one.items || one.name.localeCompare(other.name, "en"));
}
