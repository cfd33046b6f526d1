import { z } from "zod";
import { CATEGORIES } from "../../domain/change.ts";
import { DEFAULT_POLICY } from "../../policy/schema.ts";
import type { Career } from "../../trust/career.ts";
import { trustScoreOf } from "../../trust/score.ts";
import { checked } from "./arguments.ts";
import type { Outcome, Trust, TrustOptions } from "./types.ts";

const Time = z.union([z.date().transform((date) => date.toISOString()), z.iso.datetime({ offset: true })], {
  error: "expected a Date, or a time such as 2026-01-31T09:00:00Z",
});

const Outcomes = z
  .array(
    z.object({
      number: z.int().positive(),
      at: Time,
      result: z.enum(["merged", "rejected", "declined", "dropped", "reverted"]),
      lines: z.int().min(0),
      category: z.enum(CATEGORIES).default("other"),
    }),
  )
  .refine((outcomes) => new Set(outcomes.map(({ number }) => number)).size === outcomes.length, {
    error: "a pull request appears twice",
  });

const Options = z.strictObject({ now: z.date().default(() => new Date()) });

/** Scores one contributor by how their pull requests ended, in any order. Throws a UsageError on bad input. */
export function trust(outcomes: readonly Outcome[], options: TrustOptions = {}): Trust {
  const { now } = checked("options", Options, options);
  const entries: Career["entries"] = checked("outcomes", Outcomes, outcomes).map(
    ({ result, ...outcome }) => ({
      ...outcome,
      ...(result === "reverted" ? { result: "merged", undoing: "reverted" } : { result }),
      isSensitive: false,
      source: "live",
    }),
  );
  const { score, tier } = trustScoreOf({ entries, references: [] }, DEFAULT_POLICY.trust, now);
  return { score, tier };
}
