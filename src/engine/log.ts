import { z } from "zod";
import { StoredUsage } from "../domain/review.ts";

const MAX_ENTRIES = 100;

export const LogEntry = z.object({
  at: z.string(),
  /** Tells one action from another, where `action` and `reason` read the same. */
  key: z.string(),
  commit: z.string().optional(),
  action: z.string(),
  reason: z.string(),
  /** `begun` is the intent, stored before a write. It stays only if Reeve died or the write failed. */
  outcome: z.enum(["done", "begun", "not-sent", "refused", "failed"]),
  detail: z.string().optional(),
  usage: StoredUsage.optional(),
});
export type LogEntry = z.infer<typeof LogEntry>;

/** An outcome replaces its intent. A write that keeps being held back, or keeps failing, is noted once. */
export function logged(log: LogEntry[], entry: LogEntry): LogEntry[] {
  const kept = log.filter(({ key, outcome }) => key !== entry.key || outcome !== "begun");
  const last = kept.findLast(({ key }) => key === entry.key);
  const isRepeat =
    last?.outcome === entry.outcome && /^(not-sent|failed)$/.test(entry.outcome) && !entry.usage;
  return isRepeat ? kept : [...kept, entry].slice(-MAX_ENTRIES);
}

/** Stands where the entries were. */
export const prunedNote = (day: string) =>
  `Pruned on ${day}: \`reeve store prune\` dropped the detail from before then. It still counts in the figures.`;
