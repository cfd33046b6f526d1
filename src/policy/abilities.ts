import type { Policy } from "./schema.ts";

export type Ability = keyof Policy["abilities"];

const BY_MODE: Record<Policy["mode"], Ability[]> = {
  shadow: [],
  assist: ["comment", "reply", "check", "label", "fix", "apply", "revert"],
  autonomous: ["comment", "reply", "check", "label", "fix", "apply", "revert", "tierLabel", "merge", "close"],
};

/** Whether writes of this kind are sent. Otherwise they are only recorded. */
export function may(policy: Pick<Policy, "mode" | "abilities">, ability: Ability): boolean {
  return policy.abilities[ability] ?? BY_MODE[policy.mode].includes(ability);
}
