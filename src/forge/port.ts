import type { Account, Permission } from "../domain/account.ts";
import type { Change, ReadFile } from "../domain/change.ts";
import type { Comment } from "../domain/comment.ts";
import type { PullRequest, PullSnapshot, Repository } from "../domain/pull.ts";

/**
 * One repository on one forge. Every call rejects with a ServiceError rather than return a part or
 * an empty list, and no call that creates something is retried blindly.
 */
export interface Forge {
  readonly kind: "github" | "gitea";
  /** Host and port of the web interface, in lower case: `github.com`, not `api.github.com`. */
  readonly host: string;
  /** As it was when the forge was opened. */
  readonly repository: Repository;
  /** Whom Reeve acts as: a person's account on a token, `slug[bot]` as an App. */
  readonly self: Account;
  /** Set when Reeve runs as an App, which publishes check runs instead of commit statuses. */
  readonly appId: string | undefined;
  readonly files: Files;
  readonly people: People;
  readonly pulls: Pulls;
  readonly comments: Comments;
  readonly labels: Labels;
  readonly checks: Checks;
  readonly merges: Merges;
}

/** The files of one commit. */
export interface Tree {
  readonly commit: string;
  /** Regular files only, never through a symlink. */
  read: ReadFile;
  /** Names of the regular files directly in a folder (`""` is the root); none if it is absent. */
  list(folder: string): Promise<string[]>;
}

export interface Files {
  /** The tip of whichever branch is the default now. */
  defaultBranch(): Promise<Tree>;
}

export interface People {
  /** Live access to the repository. */
  permission(account: Account): Promise<Permission>;
}

/** Undefined where the forge keeps no record that settles it. */
export type ChangedSince = {
  head: boolean | undefined;
  base: boolean | undefined;
  description: boolean | undefined;
};

export interface Pulls {
  /** Every open pull request, oldest first. */
  listOpen(): Promise<PullRequest[]>;
  /** Rejects with a UsageError when there is no such pull request. */
  snapshot(number: number): Promise<PullSnapshot>;
  /** The change at exactly `pull.head` against `pull.base`. Rejects, as transient, if either has moved. */
  change(pull: PullRequest): Promise<Change>;
  /** What changed after a comment was written, by the forge's own log: commit dates can be forged. */
  changedSince(pull: PullRequest, comment: Comment): Promise<ChangedSince>;
  close(number: number): Promise<void>;
  /** Submits a review of exactly that commit. */
  review(number: number, review: NewReview): Promise<Outcome>;
  /** Dismisses one of Reeve's own reviews. */
  dismissReview(number: number, reviewId: string, message: string): Promise<Outcome>;
}

export type NewReview = { commit: string; stance: "approve" | "request-changes" | "comment"; body: string };

/** A refusal is the forge saying no by its rules, with the cure where known. A fault rejects. */
export type Outcome = { done: true } | { done: false; refusal: string };

export interface Comments {
  create(item: number, body: string): Promise<void>;
  edit(id: string, body: string): Promise<void>;
  /** Succeeds if it is already gone. */
  remove(id: string): Promise<void>;
}

export type Label = { name: string; color: string; description: string };

export interface Labels {
  /** Creates those that the repository lacks, and keeps the item's other labels. Names ignore case. */
  add(item: number, labels: Label[]): Promise<void>;
  /** Succeeds if it is already gone. */
  remove(item: number, name: string): Promise<void>;
}

export type CheckReport = {
  name: string;
  /** Only `success` may satisfy a required check. `action-required` is a failure that asks for a person. */
  state: "success" | "failure" | "action-required" | "pending";
  /** One line of at most 140 characters. It reads back as `Check.summary`. */
  summary: string;
  /** Markdown, shown where the forge has room for it. */
  details: string;
  url: string;
};

export interface Checks {
  publish(commit: string, report: CheckReport): Promise<void>;
}

export type MergeMethod = "squash" | "merge" | "rebase";

export type MergeRequest = { head: string; base: string; method: MergeMethod };

/** `moved`: the head or the target is no longer the expected one. `later`: the forge is not ready to say. */
export type MergeOutcome = { result: "merged" | "moved" | "later" } | { result: "refused"; refusal: string };

export interface Merges {
  /** Merges only if `head` and `base` still stand, and never with a right to bypass protection. */
  merge(number: number, request: MergeRequest): Promise<MergeOutcome>;
}
