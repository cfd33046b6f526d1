import type { Account } from "../domain/account.ts";
import { isOwn } from "../domain/own.ts";
import type { PullSnapshot } from "../domain/pull.ts";
import { enderOf } from "../pulls/milestones.ts";
import type { PullRecord } from "../pulls/record.ts";

type Ended = Pick<PullSnapshot, "pull" | "ending" | "comments">;

/**
 * Whether Reeve itself merged or closed it. A replay is often run with another token and another store than the
 * loop's, so Reeve's account is also known by its comments.
 */
export function isEndedByReeve(
  { pull, ending, comments }: Ended,
  record: PullRecord,
  self: Account,
): boolean {
  if (!ending) return false;
  const { by } = ending;
  const noted = record.milestones?.ending;
  if (noted?.by === "reeve" && noted.at === ending.at) return true;
  const hasSpoken = by !== null && comments.some((one) => isOwn(one, { self: by, appId: undefined }));
  // Reeve may share a person's account. Only the loop's record can show that it was the person.
  if (hasSpoken && !record.decided) return true;
  const identity = { self: hasSpoken ? by : self, appId: undefined };
  return enderOf(ending, { pull, record, identity }) === "reeve";
}
