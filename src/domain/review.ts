import { z } from "zod";
import { Finding } from "./finding-schema.ts";

export const StoredUsage = z.object({
  calls: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  /** Null when the model's price is not known. */
  costUsd: z.number().nullable(),
});

export type Usage = z.infer<typeof StoredUsage> & {
  /** The fallback model's name, if it answered any of these calls. */
  fallback?: string;
};

export const NO_USAGE: Usage = { calls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 };

export function addUsage(one: Usage, other: Usage): Usage {
  const fallback = one.fallback ?? other.fallback;
  return {
    calls: one.calls + other.calls,
    inputTokens: one.inputTokens + other.inputTokens,
    outputTokens: one.outputTokens + other.outputTokens,
    costUsd: one.costUsd === null || other.costUsd === null ? null : one.costUsd + other.costUsd,
    ...(fallback && { fallback }),
  };
}

const FAILURE_KINDS = [
  "timeout",
  "rate-limited",
  "unavailable",
  "rejected",
  "refused",
  "cut-off",
  "malformed",
  "budget",
] as const;

/** `rejected` is the provider turning down the request (key, model name, size); `refused` is the model. */
export const ModelFailure = z.object({
  kind: z.enum(FAILURE_KINDS),
  /** The cause and, where known, the cure. Never holds a credential. */
  message: z.string(),
  /** Whether the same request may succeed later with nothing changed. */
  transient: z.boolean(),
  retryAfterMs: z.number().optional(),
});
export type ModelFailure = z.infer<typeof ModelFailure>;

/** A file that the model did not read. An empty path stands for files that were never listed. */
export const SkippedFile = z.object({ path: z.string(), reason: z.string() });
export type SkippedFile = z.infer<typeof SkippedFile>;

/** What the model made of a change. It is advice: `verdictOf` turns it into a decision. */
export const Opinion = z.object({
  summary: z.string(),
  scope: z.enum(["in-scope", "needs-deep-review", "out-of-scope"]),
  scopeReason: z.string(),
  malicious: z.boolean(),
  tests: z.enum(["adequate", "missing", "not-needed"]),
  /** Set where a test would be due, and the model holds that one is impractical. */
  whyUntested: z.string().optional(),
  /** Sources are `model:quality`, `model:security`, `model:tests`, `model:scope` and `model:intent`. */
  findings: z.array(Finding),
});
export type Opinion = z.infer<typeof Opinion>;

/** A finding that was not shown, such as one whose quote is not in the code, or one that was refuted. */
export const DroppedFinding = z.object({ finding: Finding, reason: z.string() });
export type DroppedFinding = z.infer<typeof DroppedFinding>;

export const ModelReview = z.object({
  model: z.string(),
  /** Merged over the parts that were answered. Null when none was. */
  opinion: Opinion.nullable(),
  /** Files that should have been read and were not. Any entry withholds approval. */
  unread: z.array(SkippedFile),
  /** Files that need no reader: those that the policy names, and media whose bytes match their type. */
  leftOut: z.array(SkippedFile),
  /** Who read it: `general`, or the specialists' names. */
  panel: z.array(z.string()),
  /** The start of each lesson that it was given, and how many more fitted the change but were not given. */
  lessons: z
    .object({ given: z.array(z.object({ id: z.string(), text: z.string() })), leftOut: z.number() })
    .optional(),
  dropped: z.array(DroppedFinding),
  /** Findings of the review before that this one found to be fixed. */
  fixed: z.array(Finding),
  /** Ids of the opinion's findings that were already open before this review. */
  stillOpen: z.array(z.string()),
  /**
   * This review's panel objected, if only by repeating an open finding. Unset, any objection comes from an
   * earlier review.
   */
  hasObjected: z.literal(true).optional(),
  /** Each file that has been read, now or by an earlier review, and the id of its patch when it was. */
  read: z.array(z.object({ path: z.string(), patch: z.string() })),
  /** Why a call failed. Any failure withholds approval. */
  failure: ModelFailure.nullable(),
  usage: StoredUsage,
});
export type ModelReview = Omit<z.infer<typeof ModelReview>, "usage"> & { usage: Usage };
