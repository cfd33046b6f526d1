import { z } from "zod";
import type { LogEntry } from "../engine/log.ts";
import type { Note } from "../engine/loop.ts";

/** Of each list. Only Reeve's own writes add to them, and the newest are the ones that matter. */
const KEPT = 20;

const commit = z.string().optional();

/** What decisions must know of Reeve's own earlier work. It is noted with the intent, and again with the outcome. */
export const Attempts = z.object({
  /** The checks that Reeve has set out to publish, oldest first. */
  checks: z.array(z.object({ commit, summary: z.string(), isPublished: z.boolean() })),
  lastMerge: z
    .object({
      key: z.string(),
      commit,
      action: z.string(),
      reason: z.string(),
      failure: z.string().optional(),
    })
    .optional(),
  /** Merges that the forge may have taken on without Reeve hearing of it. */
  unansweredMerges: z.array(z.object({ key: z.string(), commit })),
  /** Reeve has merged, queued or closed it. */
  hasEndedIt: z.literal(true).optional(),
  /** The first merge or close that was due, and that the mode held back. */
  firstWithheld: z.object({ action: z.enum(["merge", "close"]), commit }).optional(),
  /** The last try at reading or reviewing the change failed. */
  hasReadFailed: z.boolean().optional(),
});
export type Attempts = z.infer<typeof Attempts>;

export const NO_ATTEMPTS: Attempts = { checks: [], unansweredMerges: [] };

type Attempt = "check" | "merge" | "close" | "read";

export function withAttempt(attempts: Attempts, kind: Attempt, entry: Note): Attempts {
  const { key, commit, action, reason, outcome, detail } = entry;
  switch (kind) {
    case "check": {
      const others = attempts.checks.filter((check) => check.commit !== commit || check.summary !== reason);
      const check = { commit, summary: reason, isPublished: outcome === "done" };
      return { ...attempts, checks: [...others, check].slice(-KEPT) };
    }
    case "merge": {
      const unanswered = attempts.unansweredMerges.filter((merge) => merge.key !== key);
      if (outcome === "begun") unanswered.push({ key, commit });
      return {
        ...withEnding(attempts, "merge", entry),
        lastMerge: { key, commit, action, reason, ...(outcome === "failed" && { failure: detail }) },
        unansweredMerges: unanswered.slice(-KEPT),
      };
    }
    case "close":
      return withEnding(attempts, "close", entry);
    case "read":
      return { ...attempts, hasReadFailed: outcome === "failed" };
  }
}

const BY_OLD_PREFIX = new Map<string, Attempt>([
  ["check", "check"],
  ["merge", "merge"],
  ["close", "close"],
  ["read", "read"],
  ["review", "read"],
]);

/** 0.1.0 kept them in the log alone, where only the start of a key tells its kind. */
export function attemptsInOldLog(log: LogEntry[]): Attempts {
  return log.reduce((attempts, entry) => {
    const kind = BY_OLD_PREFIX.get(entry.key.replace(/:.*/s, ""));
    return kind ? withAttempt(attempts, kind, entry) : attempts;
  }, NO_ATTEMPTS);
}

function withEnding(attempts: Attempts, action: "merge" | "close", { commit, outcome }: Note): Attempts {
  if (outcome === "done") return { ...attempts, hasEndedIt: true };
  return outcome === "not-sent" ? { firstWithheld: { action, commit }, ...attempts } : attempts;
}
