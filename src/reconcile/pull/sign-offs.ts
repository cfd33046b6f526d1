import { isMaintainer } from "../../domain/account.ts";
import { fixedIssue } from "../../domain/fix-branch.ts";
import { type Identity, isOwn } from "../../domain/own.ts";
import type { PullSnapshot } from "../../domain/pull.ts";
import { stancesOf } from "../../domain/stances.ts";
import type { Steward } from "../steward.ts";
import type { PullRecord } from "./record.ts";

/** The code owners, by login or team, who wrote this pull request or have approved its head. */
export async function signedOffOwners(
  steward: Steward,
  { pull, reviews }: PullSnapshot,
  record: PullRecord,
  identity: Identity,
): Promise<Set<string>> {
  const owners = new Set(record.inspection?.measures.owned.flatMap((group) => group.owners));
  const approvers = stancesOf(reviews.filter((review) => !isOwn(review, identity)))
    .filter(({ state, commit }) => state === "approved" && commit === pull.head)
    .map(({ author }) => author);
  const authors = fixedIssue(pull, steward.wiring.forge.repository) === undefined ? [pull.author] : [];
  const signed = new Set<string>();
  for (const account of owners.size > 0 ? [...authors, ...approvers] : []) {
    // A forge ignores an owner with no write access too: the name may have passed to a stranger.
    if (!account || !isMaintainer(await steward.permission(account))) continue;
    for (const owner of owners) {
      if (
        owner.includes("/") ? await steward.isInTeam(account, owner) : owner === account.login.toLowerCase()
      )
        signed.add(owner);
    }
  }
  return signed;
}
