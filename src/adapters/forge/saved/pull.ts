import type { z } from "zod";
import type { PullState, StateReading } from "../../../domain/pull-state.ts";
import { conflictsOf, PULL_STATES, protectionOf, reviewDecisionOf } from "../github/vocabulary.ts";
import { checksOf, SavedCheck } from "./checks.ts";
import { commentsOf, itemOf, openOrClosed, SavedItem } from "./item.ts";
import { readSavedJson } from "./json.ts";
import { People } from "./people.ts";
import { reviewsOf, SavedReview, SavedThread, threadsOf } from "./reviews.ts";
import { Constant, Flag, listOf, maybe, oneOf, present, Text, Time, Word } from "./values.ts";

export { MAX_SAVED_BYTES } from "./json.ts";

const SavedPull = SavedItem.extend({
  state: maybe(oneOf(["OPEN", "CLOSED", "MERGED"])),
  mergedAt: Time,
  isDraft: Flag,
  headRefOid: Text,
  headRefName: Text,
  baseRefOid: Text,
  baseRefName: Text,
  reviews: listOf(SavedReview),
  latestReviews: listOf(SavedReview),
  reviewThreads: listOf(SavedThread),
  /** Empty or null when no review is required, which is not the same as absent. */
  reviewDecision: Constant.nullish(),
  statusCheckRollup: listOf(SavedCheck),
  mergeable: Word,
  mergeStateStatus: Word,
});
type SavedPull = z.infer<typeof SavedPull>;

const UNREAD_FIELDS = `additions assignees autoMergeRequest changedFiles closedAt closingIssuesReferences
  commits deletions files fullDatabaseId headRepository headRepositoryOwner id isCrossRepository
  maintainerCanModify mergeCommit mergedBy milestone potentialMergeCommit projectCards projectItems
  reactionGroups reviewRequests`.split(/\s+/);

const PULL_REQUEST = {
  noun: "pull request",
  command:
    "gh pr view NUMBER --json number,title,url,state,isDraft,author,comments,reviews,reviewDecision,statusCheckRollup,mergeable,mergeStateStatus",
  fields: [...Object.keys(SavedPull.shape), ...UNREAD_FIELDS],
  schema: SavedPull,
};

/** Reads the output of `gh pr view --json`, with any of its fields. `place` names the file in messages. */
export function readSavedPull(bytes: Uint8Array, place: string): StateReading {
  const saved = readSavedJson(bytes, place, PULL_REQUEST);
  const { comments, reviews, latestReviews, reviewThreads } = saved;
  const inThreads = reviewThreads?.flatMap((thread) => thread.comments ?? []);
  const people = new People([
    saved,
    ...[comments, reviews, latestReviews, inThreads].flatMap((list) => list ?? []),
  ]);
  const state: PullState = {
    pull: pullOf(saved, people),
    ...present({
      comments: comments && commentsOf(comments, people, "comments"),
      reviews: (reviews ?? latestReviews) && reviewsOf(reviews ?? [], latestReviews ?? [], people),
      threads: reviewThreads && threadsOf(reviewThreads, people),
      checks: checksIn(saved),
      ...mergeStateOf(saved),
    }),
  };
  return { state, source: "file", viewer: people.viewer, insiders: people.insiders };
}

function pullOf(saved: SavedPull, people: People): PullState["pull"] {
  return present({
    ...itemOf(saved),
    state: stateOf(saved),
    draft: saved.isDraft ?? (saved.mergeStateStatus === "DRAFT" || undefined),
    author: "author" in saved ? people.accountOf(saved.author) : undefined,
    head: saved.headRefOid,
    headBranch: saved.headRefName,
    base: saved.baseRefName,
    baseCommit: saved.baseRefOid,
  });
}

function stateOf({ state, mergedAt, closed }: SavedPull): PullState["pull"]["state"] {
  if (state) return PULL_STATES[state];
  return mergedAt ? "merged" : openOrClosed(closed);
}

/** `UNSTABLE` means that some check has failed or is still running, even where the file names none. */
function checksIn({ statusCheckRollup, mergeStateStatus }: SavedPull): PullState["checks"] {
  if (mergeStateStatus === "UNSTABLE" && !statusCheckRollup?.length) {
    return [
      { name: "(not named in the file)", kind: "status", state: "pending", detail: "unstable", summary: "" },
    ];
  }
  return statusCheckRollup && checksOf(statusCheckRollup);
}

function mergeStateOf({ mergeable, mergeStateStatus, reviewDecision }: SavedPull) {
  const decision = reviewDecision || null;
  const verdict = mergeStateStatus === "DIRTY" ? "CONFLICTING" : (mergeable ?? impliedBy(mergeStateStatus));
  return {
    conflicts: verdict === undefined ? undefined : conflictsOf(verdict),
    protection: mergeStateStatus === undefined ? undefined : protectionOf(mergeStateStatus, decision),
    reviewDecision: reviewDecision === undefined ? undefined : reviewDecisionOf(decision),
  };
}

/** What `mergeable` would be. The other states can hide a conflict. */
function impliedBy(mergeStateStatus: string | undefined): string | undefined {
  if (mergeStateStatus === "UNKNOWN") return "UNKNOWN";
  return protectionOf(mergeStateStatus ?? "", null) === "satisfied" ? "MERGEABLE" : undefined;
}
