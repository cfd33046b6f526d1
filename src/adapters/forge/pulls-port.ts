import type { Change } from "../../domain/change.ts";
import type { Comment } from "../../domain/comment.ts";
import type { PullRequest, PullSnapshot, Thread } from "../../domain/pull.ts";
import type { Outcome } from "./proposals-port.ts";

/** Undefined where the forge keeps no record that settles it. */
export type ChangedSince = {
  head: boolean | undefined;
  base: boolean | undefined;
  description: boolean | undefined;
};

export const MOST_RECENTLY_UPDATED = 50;

/** `open` is as `listOpen` would give it, and undefined once it has ended. */
export type UpdatedPull = { number: number; updatedAt: string; open: PullRequest | undefined };

export type Ended = { number: number; endedAt: string; updatedAt: string; isMerged: boolean };

export interface Pulls {
  /** A comment that comes soon after another update may leave `updatedAt` as it was. */
  readonly listsMissComments?: true;
  /** Every open pull request, oldest first. `baseCommit` may lag behind a snapshot's. */
  listOpen(): Promise<PullRequest[]>;
  /**
   * Up to 50 pull requests in any state, the most recently updated first. A push, a retarget, an ending and
   * a reopening are all updates. It is one request where a page holds so many, which on GitHub is conditional.
   */
  recentlyUpdated?(): Promise<UpdatedPull[]>;
  /**
   * The merged and closed ones that were updated at or after a time, in any order. While those are few it is one
   * request, which on GitHub is conditional.
   */
  endedSince?(time: string): Promise<Ended[]>;
  /** The newest pull request, in any state, from that branch of this repository, and never from a fork's. */
  newestFrom(branch: string): Promise<PullRequest | undefined>;
  /** Rejects with a UsageError when there is no such pull request. */
  snapshot(number: number): Promise<PullSnapshot>;
  /** The change at exactly `pull.head` against `pull.base`. Rejects, as transient, if either has moved. */
  change(pull: PullRequest): Promise<Change>;
  /**
   * What changed after a comment was written, by the forge's own log: commit dates can be forged.
   * A review goes by `review-` and its id.
   */
  changedSince(pull: PullRequest, comment: Comment): Promise<ChangedSince>;
  close(number: number): Promise<void>;
}

export interface Reviews {
  /** Submits a review of exactly that commit. */
  submit(number: number, review: NewReview): Promise<Outcome>;
  /** Dismisses one of Reeve's own reviews. */
  dismiss(number: number, reviewId: string, message: string): Promise<Outcome>;
}

export type NewReview = { commit: string; stance: "approve" | "request-changes" | "comment"; body: string };

/**
 * On the lines `line` to `endLine` of the new file, or with `side` of the old one, under the file's new path.
 * Its thread is at `endLine`; Gitea shows no range.
 */
export type LineComment = { path: string; line: number; endLine: number; side?: "old"; body: string };

/** GitHub needs a body. Gitea joins the comments that end on one line into one thread. */
export type InlineReview = { commit: string; body: string; comments: LineComment[] };

/** `standalone` is the reply with a quote of the question, for where it may be shown apart from that. */
type ThreadReply = { body: string; standalone: string };

export interface Threads {
  /** Whether a fenced `suggestion` block can be applied. */
  readonly hasSuggestions: boolean;
  /**
   * Submits one review of exactly that commit, which changes nobody's stance. Comments whose lines are
   * not in one hunk of the diff are left out. Refused if that leaves none, or while Reeve's account has
   * a pending review, and may be refused once the head has moved.
   */
  open(number: number, review: InlineReview): Promise<Outcome>;
  /** Resolves one of Reeve's own threads. Where the API cannot, its first comment gets the new body. */
  settle(thread: Thread, newFirstBody: string): Promise<Outcome>;
  /** Adds a comment to anyone's thread, and changes no stance. Refused where the forge has no way to do that. */
  reply?(number: number, thread: Thread, reply: ThreadReply): Promise<Outcome>;
  /** Removes one of Reeve's own replies. One that is gone already is no fault. */
  removeReply?(id: string): Promise<void>;
}
