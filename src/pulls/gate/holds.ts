import { type Condition, type Unmet, unmet } from "../../domain/condition.ts";
import { may } from "../../policy/abilities.ts";
import type { Policy } from "../../policy/schema.ts";

/** Where a person does the merging, what holds only a merge by Reeve is of no concern. */
export const concerns = (policy: Policy, { priority }: Unmet) => priority !== "P3" || may(policy, "merge");

/** The gate's unmet conditions that are worth telling. */
export function holdsOf(gate: Condition, policy: Policy): Unmet[] {
  return unmet(gate).filter((hold) => concerns(policy, hold) && !hold.isImplied);
}
