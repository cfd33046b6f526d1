/** One node of the gate's tree. `wait` may come right by itself; `block` needs someone to act. */
export type Condition = {
  rule: string;
  state: "pass" | "wait" | "block";
  /** Plain text that may hold names chosen by strangers. */
  why: string;
  parts?: Condition[];
  /** What would lift it, where anything else depends on that. A `review` is the forge's own kind of approval. */
  needs?: "update" | "ci" | "forge" | "review" | "resolve" | "maintainer";
  /** When it lapses by itself. */
  until?: string;
};

type Lifting = Pick<Condition, "needs" | "until">;

export const pass = (rule: string, why: string): Condition => ({ rule, state: "pass", why });
export const wait = (rule: string, why: string, lifting?: Lifting): Condition => ({
  rule,
  state: "wait",
  why,
  ...lifting,
});
export const block = (rule: string, why: string, lifting?: Lifting): Condition => ({
  rule,
  state: "block",
  why,
  ...lifting,
});

export function allOf(rule: string, whenMet: string, parts: Condition[]): Condition {
  const worst = parts.find((part) => part.state === "block") ?? parts.find((part) => part.state === "wait");
  return { rule, state: worst?.state ?? "pass", why: worst?.why ?? whenMet, parts };
}

/** The leaves that keep a condition from passing. */
export function unmet(condition: Condition): Condition[] {
  if (condition.state === "pass") return [];
  return condition.parts ? condition.parts.flatMap(unmet) : [condition];
}
