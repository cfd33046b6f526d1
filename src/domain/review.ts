import type { Finding } from "./finding.ts";

export type Usage = {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** Null when the model's price is not known. */
  costUsd: number | null;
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

export const FAILURE_KINDS = [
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
export type ModelFailure = {
  kind: (typeof FAILURE_KINDS)[number];
  /** The cause and, where known, the cure. Never holds a credential. */
  message: string;
  /** Whether the same request may succeed later with nothing changed. */
  transient: boolean;
  retryAfterMs?: number;
};

/** A file that the model did not read. An empty path stands for files that were never listed. */
export type SkippedFile = { path: string; reason: string };

/** What the model made of a change. It is advice: `verdictOf` turns it into a decision. */
export type Opinion = {
  summary: string;
  scope: "in-scope" | "needs-deep-review" | "out-of-scope";
  scopeReason: string;
  malicious: boolean;
  tests: "adequate" | "missing" | "not-needed";
  /** Sources are `model:quality`, `model:security`, `model:tests`, `model:scope` and `model:intent`. */
  findings: Finding[];
};

/** A finding that was not shown, such as one whose quote is not in the code, or one that was refuted. */
export type DroppedFinding = { finding: Finding; reason: string };

export type ModelReview = {
  model: string;
  /** Merged over the parts that were answered. Null when none was. */
  opinion: Opinion | null;
  /** Files that should have been read and were not. Any entry withholds approval. */
  unread: SkippedFile[];
  /** Files that need no reader: those that the policy names, and media whose bytes match their type. */
  leftOut: SkippedFile[];
  /** Who read it: `general`, or the specialists' names. */
  panel: string[];
  dropped: DroppedFinding[];
  /** Findings of the review before that this one found to be fixed. */
  fixed: Finding[];
  /** Ids of the opinion's findings that were already open before this review. */
  stillOpen: string[];
  /**
   * This review's panel objected, if only by repeating an open finding. Unset, any objection comes from an
   * earlier review.
   */
  hasObjected?: true;
  /** Each file that has been read, now or by an earlier review, and the id of its patch when it was. */
  read: { path: string; patch: string }[];
  /** Why a call failed. Any failure withholds approval. */
  failure: ModelFailure | null;
  usage: Usage;
};
