import type { Comment } from "../../domain/comment.ts";
import type { Issue, IssueSnapshot } from "../../domain/issue.ts";

/** A forge may number issues and pull requests apart, so a number alone names neither. */
export type ItemAddress = { kind: "pull" | "issue"; number: number };

/**
 * Pull requests never count as issues, nor do confidential ones, and internal notes are no comments.
 * The lists are empty where issues are off, or tracked elsewhere.
 */
export interface Issues {
  /** Oldest first. A new comment changes `commentCount`. Asking again spends no quota if nothing changed. */
  listOpen(): Promise<Issue[]>;
  /** Up to 50 closed issues, the most recently updated first. As cheap to repeat as `listOpen`. */
  listRecentlyClosed(): Promise<Issue[]>;
  /** Rejects with a UsageError when there is no such issue. */
  snapshot(number: number): Promise<IssueSnapshot>;
  /** Whether they are hidden from some who can read the pull requests. */
  areMembersOnly?(): Promise<boolean>;
  /**
   * Up to 20 open issues that hold any of the first 18 words, best first. A word is only ever text.
   * The forge's index may not have the newest issues yet.
   */
  search(words: string[]): Promise<Issue[]>;
  /** Succeeds if it is already closed. Gitea keeps no reason. */
  close(number: number, reason: "completed" | "not-planned"): Promise<void>;
  /** Succeeds if it is already open. */
  reopen(number: number): Promise<void>;
}

/** How far back `Comments.recent` reads. */
export const RECENT_COMMENTS = 1_000;

export interface Comments {
  /** Of all issues and pull requests, the newest first. Pages are read as they are needed. */
  recent(): AsyncIterable<Pick<Comment, "id" | "author" | "body" | "createdAt"> & { item: ItemAddress }>;
  create(item: ItemAddress, body: string): Promise<void>;
  /** `id` is as a snapshot gave it. A driver that needs the comment's item too puts that into the id. */
  edit(id: string, body: string): Promise<void>;
  /** Succeeds if it is already gone. */
  remove(id: string): Promise<void>;
  /** To a comment, a thread's comment or a review, which goes by `review-` and its id. Twice is once. */
  react?(item: ItemAddress, comment: Pick<Comment, "id" | "url">, reaction: Reaction): Promise<void>;
}

/** Shown as a thumb up, and as a confused face. */
export type Reaction = "taken" | "refused";

export type Label = { name: string; color: string; description: string };

export interface Labels {
  /** Those that the repository offers, which on Gitea include its organisation's. Colours have no `#`. */
  list(): Promise<Label[]>;
  /**
   * Creates those that the repository lacks, once even if calls overlap, and keeps the item's other
   * labels. Names ignore case.
   */
  add(item: ItemAddress, labels: Label[]): Promise<void>;
  /** Succeeds if it is already gone. */
  remove(item: ItemAddress, name: string): Promise<void>;
}

/** The switch that stops every write, wherever Reeve runs: a label that the repository has or lacks. */
export interface Pause {
  /** Always asks the forge. On GitHub that spends no quota while the labels are unchanged. */
  isOn(): Promise<boolean>;
  /** Succeeds if it is already so. */
  set(on: boolean): Promise<void>;
}
