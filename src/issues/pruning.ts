// What `reeve store prune` leaves of an issue. Any issue can be reopened, so all that a decision reads stays.
import type { IssueRecord } from "./record.ts";

/** The times that its ending is not known to be older than. Undefined: it is open. */
export function issueEndingTimes({ overview, closedAt, log }: IssueRecord): string[] | undefined {
  if (overview?.state !== "closed") return undefined;
  return [closedAt ?? overview.createdAt, ...log.map(({ at }) => at)];
}

export function prunedIssue(record: IssueRecord): IssueRecord {
  // Where Reeve may not reply, the draft is all that says that the issue reports a vulnerability.
  return { ...record, log: [], draft: record.draft?.kind === "security" ? record.draft : undefined };
}
