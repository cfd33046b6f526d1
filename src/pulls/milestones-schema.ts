import { z } from "zod";

/** What the figures need, and nothing else in a record says. No decision reads it. */
export const Milestones = z.object({
  /** It was a draft before its first review, so the time to that says nothing of Reeve. */
  wasDraft: z.literal(true).optional(),
  /** When the first review finished. */
  reviewedAt: z.string().optional(),
  /** When each `HoldCause` first held it. */
  held: z.record(z.string(), z.string()),
  /** Reeve could neither speak nor merge at any of those times, so nobody felt them. */
  isHeldInShadow: z.literal(true).optional(),
  /** Absent while it is open. `commit` is what a merge landed as. */
  ending: z
    .object({
      at: z.string(),
      by: z.enum(["reeve", "person", "bot", "unknown"]),
      commit: z.string().optional(),
    })
    .optional(),
});
export type Milestones = z.infer<typeof Milestones>;
