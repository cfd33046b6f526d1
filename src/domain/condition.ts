/** One node of the gate's tree. `wait` may come right by itself; `block` needs someone to act. */
export type Condition = {
  rule: string;
  state: "pass" | "wait" | "block";
  /** Plain text that may hold names chosen by strangers. */
  why: string;
  parts?: Condition[];
};

export const pass = (rule: string, why: string): Condition => ({ rule, state: "pass", why });
export const wait = (rule: string, why: string): Condition => ({ rule, state: "wait", why });
export const block = (rule: string, why: string): Condition => ({ rule, state: "block", why });

export function allOf(rule: string, whenMet: string, parts: Condition[]): Condition {
  const worst = parts.find((part) => part.state === "block") ?? parts.find((part) => part.state === "wait");
  return { rule, state: worst?.state ?? "pass", why: worst?.why ?? whenMet, parts };
}

/** The leaves that keep a condition from passing. */
export function unmet(condition: Condition): Condition[] {
  if (condition.state === "pass") return [];
  return condition.parts ? condition.parts.flatMap(unmet) : [condition];
}
