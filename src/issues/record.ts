import { z } from "zod";
import { ReplyReading } from "../comments/replies/reading.ts";
import { Overview } from "../domain/overview.ts";
import { ModelFailure, NO_USAGE, StoredUsage } from "../domain/review.ts";
import { Document, expendable, keyOf } from "../engine/documents.ts";
import { LogEntry } from "../engine/log.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { Draft } from "./draft.ts";
import { ENDINGS } from "./next.ts";

export const IssueOverview = Overview.extend({ turn: z.enum(["reeve", "creator", "nobody"]) });
export type IssueOverview = z.infer<typeof IssueOverview>;

/** Whose turn it is follows from the comments. The record only saves work, and keeps the figures. */
const StoredIssue = z.object({
  format: z.literal(1),
  /** A reply that has been paid for, and what it answers. `text` is ready to post. */
  draft: Draft.pick({ kind: true, closeReason: true, text: true, labels: true })
    .extend({ to: z.string(), basis: z.string() })
    .optional(),
  /** What the model made of each comment, by the key of its text. */
  readings: z.array(ReplyReading.extend({ key: z.string() })).optional(),
  /** The last failure to read a comment, or to write or to post a reply. */
  setback: z
    .object({
      to: z.string(),
      /** The `modelSettingsHash`, under the name that it was first stored with. */
      means: z.string(),
      at: z.string(),
      attempts: z.number(),
      failure: ModelFailure,
      /** What to post meanwhile, if the issue's words suggest a vulnerability. */
      precaution: z.string().optional(),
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
  /** When Reeve first saw its last closing. */
  closedAt: z.string().optional(),
  /** The day on which `reeve store prune` last dropped its detail. */
  prunedOn: z.string().optional(),
  usage: StoredUsage,
  /** Reeve has done something about it, or would have. */
  hasActed: z.literal(true).optional(),
  /** The last reply that Reeve has sent, or has tried to, which may have come to the same. */
  lastReply: z.object({ to: z.string(), reason: z.string() }).optional(),
  /** Ids of the newest commands that have had their reaction, and the topics of the replies to refused ones. */
  reacted: z.array(z.string()).optional(),
  /** Only ever shown. */
  log: z.array(LogEntry),
});

/** 0.1.0 kept `hasActed` and `lastReply` in the log alone, where only a reply's key says what it answers. */
export const IssueRecord = StoredIssue.transform((record) =>
  record.hasActed
    ? record
    : record.log.reduce(
        (lifted, entry) => withAttempt(lifted, entry, /^reply:(.*)/s.exec(entry.key)?.[1]),
        record,
      ),
);
export type IssueRecord = z.infer<typeof StoredIssue>;

/** `to` is what it answers, if it is a reply. */
export function withAttempt(record: IssueRecord, { reason, outcome }: LogEntry, to?: string): IssueRecord {
  return {
    ...record,
    hasActed: true,
    ...(to !== undefined && outcome !== "not-sent" && { lastReply: { to, reason } }),
  };
}

export const hasReplied = ({ lastReply }: IssueRecord) => lastReply !== undefined;

export const ISSUES = "issues";
export const ISSUE_RECORD = {
  schema: IssueRecord,
  empty: { format: 1, replySeconds: [], usage: NO_USAGE, log: [] } satisfies IssueRecord,
};

export function issueRecord({ store, forge }: Wiring, number: number): Document<IssueRecord> {
  return new Document<IssueRecord>(store, keyOf(forge, ISSUES, number), ISSUE_RECORD);
}
