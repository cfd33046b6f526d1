import { type Account, isMaintainer } from "../domain/account.ts";
import { fixedIssue } from "../domain/fix-branch.ts";
import { type Identity, isOwn } from "../domain/own.ts";
import {
  comesFrom,
  isFromAuthorsFork,
  type PullRequest,
  type PullSnapshot,
  type Review,
} from "../domain/pull.ts";
import { isOwnRevert } from "../domain/revert-branch.ts";
import { stancesOf } from "../domain/stances.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { standsFor } from "./carry-over.ts";
import type { PullRecord } from "./record.ts";

/** The code owners, by login or team, who wrote this pull request or have approved it as it stands, with their approvers' ids. */
export async function signedOffOwners(
  repo: RepoContext,
  { pull, reviews }: PullSnapshot,
  record: PullRecord,
  identity: Identity,
): Promise<Map<string, string[]>> {
  const owners = new Set(record.inspection?.measures.owned.flatMap((group) => group.owners));
  if (owners.size === 0) return new Map();
  const wrote = isAuthorsWork(repo, pull) ? await namesOf(repo, pull.author, owners) : [];
  const signed = new Map(wrote.map((name): [string, string[]] => [name, []]));
  const approvals = stancesOf(reviews.filter((review) => !isOwn(review, identity))).filter(
    ({ state, commit }) => state === "approved" && standsFor(record, commit, pull.head),
  );
  for (const approval of approvals) {
    const names = await namesOf(repo, approval.author, owners);
    if (names.length === 0 || (await mayBeRetargetedSince(repo, pull, approval))) continue;
    // Where several must approve, the author is not one of them.
    const ids = approval.author && approval.author.id !== pull.author?.id ? [approval.author.id] : [];
    for (const name of names) signed.set(name, [...(signed.get(name) ?? []), ...ids]);
  }
  return signed;
}

/** Anyone can open a pull request from anyone's fork, and Reeve may open one on an owner's token. */
export function isAuthorsWork({ wiring: { forge } }: RepoContext, pull: PullRequest): boolean {
  return (
    fixedIssue(pull, forge.repository) === undefined &&
    !isOwnRevert(pull, forge) &&
    (isFromAuthorsFork(pull) || comesFrom(pull, forge.repository))
  );
}

/** Those of the owners that the account is, or is a member of. */
async function namesOf(repo: RepoContext, account: Account | null, owners: Set<string>): Promise<string[]> {
  // A forge ignores an owner with no write access too: the name may have passed to a stranger.
  if (!account || !isMaintainer(await repo.permission(account))) return [];
  const names: string[] = [];
  for (const owner of owners) {
    if (owner === account.login.toLowerCase() || (await repo.isAmongOwners(account, owner)))
      names.push(owner);
  }
  return names;
}

/** Against another target, the same commit makes another change. */
export async function mayBeRetargetedSince(
  { wiring: { forge } }: RepoContext,
  pull: PullRequest,
  review: Review,
) {
  const written = { ...review, id: `review-${review.id}`, createdAt: review.submittedAt };
  return (await forge.pulls.changedSince(pull, written)).base !== false;
}

/** The approving reviews that stand for the head, other than Reeve's. */
export function approvalsOfHead(
  repo: RepoContext,
  { pull, reviews }: PullSnapshot,
  record: PullRecord,
): Review[] {
  return stancesOf(reviews.filter((review) => !isOwn(review, repo.wiring.forge))).filter(
    ({ state, commit }) => state === "approved" && standsFor(record, commit, pull.head),
  );
}

/** Whether a person with write access has approved the head in a review. */
export async function isApprovedByPerson(
  repo: RepoContext,
  snapshot: PullSnapshot,
  record: PullRecord,
): Promise<boolean> {
  for (const review of approvalsOfHead(repo, snapshot, record)) {
    const { author } = review;
    if (author?.isBot !== false || !isMaintainer(await repo.permission(author))) continue;
    if (!(await mayBeRetargetedSince(repo, snapshot.pull, review))) return true;
  }
  return false;
}
