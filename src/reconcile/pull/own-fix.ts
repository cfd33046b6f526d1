import { isMaintainer } from "../../domain/account.ts";
import { isOwn } from "../../domain/own.ts";
import type { PullSnapshot } from "../../domain/pull.ts";
import { stancesOf } from "../../domain/stances.ts";
import type { Steward } from "../steward.ts";

/** Whether a person with write access has approved the head in a review. */
export async function isApprovedByPerson(
  steward: Steward,
  { pull, reviews }: PullSnapshot,
): Promise<boolean> {
  const others = reviews.filter((review) => !isOwn(review, steward.wiring.forge));
  for (const { author, state, commit } of stancesOf(others)) {
    const isApproval = state === "approved" && commit === pull.head && author?.isBot === false;
    if (isApproval && isMaintainer(await steward.permission(author))) return true;
  }
  return false;
}
