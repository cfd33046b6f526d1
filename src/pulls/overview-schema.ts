import { z } from "zod";
import { type Condition, MOVES, PRIORITIES } from "../domain/condition.ts";
import { Overview } from "../domain/overview.ts";
import { DECISIONS } from "../domain/verdict.ts";

/** A condition as the dashboard shows it. Its cure is part of `why`. */
export type StoredCondition = Pick<Condition, "rule" | "state" | "why"> & { parts?: StoredCondition[] };

const Gate: z.ZodType<StoredCondition> = z.lazy(() =>
  z.object({
    rule: z.string(),
    state: z.enum(["pass", "wait", "block"]),
    why: z.string(),
    parts: z.array(Gate).optional(),
  }),
);

const Readiness = z.object({
  priority: z.enum(PRIORITIES),
  blockers: z.array(
    z.object({ priority: z.string(), source: z.string(), text: z.string(), cure: z.string() }),
  ),
  /** How many more blockers there are than those listed. */
  unlisted: z.number(),
});

export const PullOverview = Overview.extend({
  isDraft: z.boolean(),
  base: z.string(),
  decision: z.enum(DECISIONS).nullable(),
  /** Absent once it has ended, and in what 0.1.0 wrote. */
  move: z.enum(MOVES).optional(),
  /** Both are null once it has ended. */
  gate: Gate.nullable(),
  readiness: Readiness.nullable(),
});
export type PullOverview = z.infer<typeof PullOverview>;
