import { isMaintainer } from "../domain/account.ts";
import { isOwn } from "../domain/own.ts";
import type { PullSnapshot } from "../domain/pull.ts";
import { stancesOf } from "../domain/stances.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { standsFor } from "./carry-over.ts";
import type { PullRecord } from "./record.ts";
import { mayBeRetargetedSince } from "./sign-offs.ts";

/** Whether a person with write access has approved the head in a review. */
export async function isApprovedByPerson(
  repo: RepoContext,
  { pull, reviews }: PullSnapshot,
  record: PullRecord,
): Promise<boolean> {
  const others = reviews.filter((review) => !isOwn(review, repo.wiring.forge));
  for (const review of stancesOf(others)) {
    const { author, state, commit } = review;
    const isApproval =
      state === "approved" && standsFor(record, commit, pull.head) && author?.isBot === false;
    if (!isApproval || !isMaintainer(await repo.permission(author))) continue;
    if (!(await mayBeRetargetedSince(repo, pull, review))) return true;
  }
  return false;
}
