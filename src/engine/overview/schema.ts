import { z } from "zod";
import { type Condition, MOVES, PRIORITIES } from "../../domain/condition.ts";
import { DECISIONS } from "../../domain/verdict.ts";

/** Most urgent first. */
export const NEEDS = ["security", "fault", "decide", "hand-over", "admit", "merge", "close"] as const;

/** Why only a maintainer can move an item on, and how. */
const Need = z.object({ kind: z.enum(NEEDS), why: z.string(), lift: z.string() });
export type Need = z.infer<typeof Need>;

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

/** An overview is only ever shown. It holds no clock time, so an unchanged item gives an unchanged one. */
const Overview = z.object({
  title: z.string(),
  url: z.string(),
  author: z.string().nullable(),
  createdAt: z.string(),
  state: z.enum(["open", "closed", "merged"]),
  reason: z.string(),
  hold: z.string().nullable(),
  need: Need.nullable(),
});
export type Overview = z.infer<typeof Overview>;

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

export const IssueOverview = Overview.extend({ turn: z.enum(["reeve", "creator", "nobody"]) });
export type IssueOverview = z.infer<typeof IssueOverview>;

/** The next look writes it anew, so one that cannot be read must not stop the loop. */
export const expendable = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);
