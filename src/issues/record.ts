import { z } from "zod";
import { NO_USAGE } from "../domain/review.ts";
import { Document, keyOf } from "../engine/documents.ts";
import { LogEntry, StoredFailure, StoredUsage } from "../engine/log.ts";
import { expendable, IssueOverview } from "../engine/overview/schema.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { Draft } from "./draft.ts";
import { ENDINGS } from "./next.ts";

/** Whose turn it is follows from the comments. The record only saves work, and keeps the figures. */
export const IssueRecord = z.object({
  format: z.literal(1),
  /** A reply that has been paid for, and what it answers. `text` is ready to post. */
  draft: Draft.pick({ kind: true, closeReason: true, text: true, labels: true })
    .extend({ to: z.string(), basis: z.string() })
    .optional(),
  /** The last failure to write or to post a reply. */
  setback: z
    .object({
      to: z.string(),
      means: z.string(),
      at: z.string(),
      attempts: z.number(),
      failure: StoredFailure,
    })
    .optional(),
  /** Set before Reeve closes it, so that it closes once for each cause, and undoes only its own closing. */
  closedFor: z.string().optional(),
  /** The last command for which the hand-over label was seen to be off. */
  takenBackBy: z.string().optional(),
  /** `open` while a conversation goes on; absent when none has started. */
  conversation: z.enum(["open", ...ENDINGS]).optional(),
  /** For each reply, the seconds since what it answers. */
  replySeconds: z.array(z.number()),
  /** How many comments it had when Reeve last saw it closed. */
  commentsWhenClosed: z.number().optional(),
  overview: expendable(IssueOverview),
  usage: StoredUsage,
  log: z.array(LogEntry),
});
export type IssueRecord = z.infer<typeof IssueRecord>;

/** Or has tried to, which may have come to the same. */
export function hasReplied({ log }: IssueRecord): boolean {
  return log.some(({ key, outcome }) => key.startsWith("reply:") && outcome !== "not-sent");
}

export const ISSUES = "issues";
export const ISSUE_RECORD = {
  schema: IssueRecord,
  empty: { format: 1, replySeconds: [], usage: NO_USAGE, log: [] } satisfies IssueRecord,
};

export function issueRecord({ store, forge }: Wiring, number: number): Document<IssueRecord> {
  return new Document<IssueRecord>(store, keyOf(forge, ISSUES, number), ISSUE_RECORD);
}
