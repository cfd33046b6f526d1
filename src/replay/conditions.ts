import { type Condition, unmet } from "../domain/condition.ts";
import type { Hold } from "./item.ts";

/** No forge keeps how these stood while a pull request was open, nor on which day Reeve would have merged it. */
const NOT_KEPT = ["conflicts", "daily-cap", "protection", "queue", "same-head", "stack", "store", "tested"];
/** What people say can come too late for a steward that merges as soon as it may. */
const SPOKEN = ["changes-requested", "comments"];
const NAMES: Record<string, string> = { open: "draft", approved: "review", reviews: "changes-requested" };

type Gates = {
  /** Just before the end. */
  gate: Condition;
  /** Its unmet leaves that concern this policy's mode. */
  holds: Condition[];
  /** When the last head arrived. */
  earlyGate: Condition;
  /** Further conditions that are unknown for this pull request. */
  lost: string[];
};

/** Sorts the gate's conditions into those that would have held, and those that cannot be reconstructed. */
export function conditionsOf({ gate, holds, earlyGate, lost }: Gates): { holds: Hold[]; unknown: string[] } {
  const early = new Map(named(earlyGate).map((part) => [part.rule, unmet(part).map(({ rule }) => rule)]));
  const stoodThroughout = (part: Condition, leaf: Condition) =>
    !SPOKEN.includes(part.rule) || early.get(part.rule)?.includes(leaf.rule);
  const isUnknown = ({ rule }: Condition) => NOT_KEPT.includes(rule) || lost.includes(rule);
  const parts = named(gate);
  return {
    holds: parts.flatMap((part) => {
      const leaf = unmet(part).find((one) => holds.includes(one) && stoodThroughout(part, one));
      return leaf && !isUnknown(part) ? { condition: part.rule, why: leaf.why } : [];
    }),
    unknown: parts.filter(isUnknown).map(({ rule }) => rule),
  };
}

/** Each limit has a setting of its own, so each is counted by itself. */
function named({ parts = [] }: Condition): Condition[] {
  return parts
    .flatMap((part) => (part.rule === "limits" && part.parts ? part.parts : part))
    .map((part) => ({
      rule: NAMES[part.rule] ?? part.rule,
      state: part.state,
      why: part.why,
      parts: unmet(part),
    }));
}
