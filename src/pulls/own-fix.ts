import { isMaintainer } from "../domain/account.ts";
import { isOwn } from "../domain/own.ts";
import type { PullSnapshot } from "../domain/pull.ts";
import { stancesOf } from "../domain/stances.ts";
import type { Steward } from "../engine/repo-context.ts";
import { standsFor } from "./carry-over.ts";
import type { PullRecord } from "./record.ts";
import { mayBeRetargetedSince } from "./sign-offs.ts";

/** Whether a person with write access has approved the head in a review. */
export async function isApprovedByPerson(
  steward: Steward,
  { pull, reviews }: PullSnapshot,
  record: PullRecord,
): Promise<boolean> {
  const others = reviews.filter((review) => !isOwn(review, steward.wiring.forge));
  for (const review of stancesOf(others)) {
    const { author, state, commit } = review;
    const isApproval =
      state === "approved" && standsFor(record, commit, pull.head) && author?.isBot === false;
    if (!isApproval || !isMaintainer(await steward.permission(author))) continue;
    if (!(await mayBeRetargetedSince(steward, pull, review))) return true;
  }
  return false;
}
