import { z } from "zod";
import { IssueRecord } from "./record.ts";

/** All that the figures need of one issue. */
export const IssueSummary = IssueRecord.in
  .pick({ conversation: true, replySeconds: true })
  .extend({ openedAt: z.string().optional() });
export type IssueSummary = z.infer<typeof IssueSummary>;

export function issueSummaryOf({ conversation, replySeconds, overview }: IssueRecord): IssueSummary {
  return { conversation, replySeconds, openedAt: overview?.createdAt };
}
