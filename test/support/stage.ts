import type { Annotation, Forge } from "../../src/adapters/forge/port.ts";
import type { Answerer } from "./exchange.ts";

/**
 * `maintainer` is an admin, `writer` has write access, and `stranger` opens pull requests from a fork.
 * `ci-bot` is an ordinary account that can only read: nothing but its name says that it is a bot.
 * `reeve` is Reeve's own account speaking as a person, as it can where Reeve runs on a token.
 */
export type Actor = "maintainer" | "writer" | "stranger" | "ci-bot" | "reeve";

/** Paths and their new content. Null deletes the file. */
export type FileEdits = Record<string, string | Uint8Array | null>;

/** A forge on loopback, real or fake, on which people can act out a story. */
export interface Stage {
  readonly kind: "github" | "gitea" | "gitlab";
  /** The origin that Reeve's requests go to. */
  readonly url: string;
  /** Answers as `url` does, if the forge lives in this process. */
  readonly answer?: Answerer;
  /** A new repository with these files on `main`, its default branch, and a `develop` at the same commit. */
  createRepository(files?: FileEdits): Promise<StagedRepository>;
  stop(): Promise<void>;
}

export interface StagedRepository {
  /** `owner/name`. */
  readonly slug: string;
  /** The variables that point Reeve at this forge as its own account, through `origin` if given. */
  env(origin?: string): Record<string, string>;
  /** The real adapter, opened with `env()`. */
  forge(): Promise<Forge>;
  commit(branch: string, files: FileEdits, message?: string): Promise<string>;
  /** Undefined if the branch has no such file. */
  read(branch: string, path: string): Promise<string | undefined>;
  /** A commit status on the branch's tip. */
  setCheck(branch: string, name: string, state: "success" | "failure" | "pending"): Promise<void>;
  /** With `upToDate`, a pull request has to hold the branch's tip. */
  protect(
    branch: string,
    rules: { checks?: string[]; approvals?: number; upToDate?: boolean },
  ): Promise<void>;
  /** To the comment or review at that address, by their names in the REST API. */
  reactionsTo(url: string): Promise<string[]>;
  /** An Actions variable. */
  setVariable(name: string, value: string): Promise<void>;
  /** By `writer`, into `develop`, unless told otherwise. Resolves once the forge has settled. */
  openPull(pull: {
    files: FileEdits;
    title?: string;
    body?: string;
    by?: Actor;
    base?: string;
    draft?: boolean;
  }): Promise<StagedPull>;
  /** The newest pull request that Reeve opened from that branch. A push to it is by `maintainer`. */
  pullFrom(branch: string): Promise<StagedPull | undefined>;
  createLabels(names: string[]): Promise<void>;
  /** By `stranger` unless told otherwise. Missing labels are created. Resolves once a search can find it. */
  openIssue(issue?: NewIssue): Promise<StagedIssue>;
}

export type NewIssue = { title?: string; body?: string; by?: Actor; labels?: string[] };

/** Labelling, closing and reopening are by `maintainer` unless told otherwise. */
export interface StagedIssue {
  readonly number: number;
  /** By the issue's creator unless told otherwise. Gives the comment's id. */
  comment(body: string, by?: Actor): Promise<string>;
  /** Creates the label if it is missing. */
  addLabel(name: string, by?: Actor): Promise<void>;
  removeLabel(name: string): Promise<void>;
  /** By the issue's creator. */
  edit(edits: { title?: string; body?: string }): Promise<void>;
  close(by?: Actor): Promise<void>;
  reopen(by?: Actor): Promise<void>;
  /** What a person would see now. `reeveComments` has all by Reeve's account, those of `reeve` too. */
  view(): Promise<{ state: "open" | "closed"; labels: string[]; reeveComments: string[] }>;
}

/** Comments, reviews, merging, closing and reopening are by `maintainer` unless told otherwise. */
export interface StagedPull {
  readonly number: number;
  readonly url: string;
  /** The name of its head branch. */
  readonly branch: string;
  /** Adds a commit, and gives its id once the forge has settled. */
  push(files: FileEdits): Promise<string>;
  /** Force-pushes one commit with these edits on the target's tip, and gives its id. */
  rebase(files: FileEdits): Promise<string>;
  edit(edits: {
    title?: string;
    body?: string;
    base?: string;
    draft?: boolean;
    allowsEdits?: boolean;
  }): Promise<void>;
  /** Gives the comment's id. */
  comment(body: string, by?: Actor): Promise<string>;
  editComment(id: string, body: string): Promise<void>;
  review(stance: "approve" | "request-changes" | "comment", by?: Actor, body?: string): Promise<void>;
  /** A review with one inline comment, on a line of the new file. `maintainer` resolves it. */
  startThread(thread: {
    path: string;
    line: number;
    body: string;
    by?: Actor;
  }): Promise<{ resolve(): Promise<void> }>;
  /** `index` is a place in the view's `threads`. */
  replyInThread(index: number, body: string, by?: Actor): Promise<void>;
  /** A commit status on the current head. */
  setCheck(name: string, state: "success" | "failure" | "pending" | "skipped"): Promise<void>;
  removeLabel(name: string): Promise<void>;
  /** Squashes it, whatever the branch requires, and gives the commit that it landed as. */
  merge(by?: Actor): Promise<string>;
  close(by?: Actor): Promise<void>;
  reopen(by?: Actor): Promise<void>;
  /** A second pull request from the same head into another branch. */
  withSameHead(base: string): Promise<StagedPull>;
  /** What a person would see now. */
  view(): Promise<PullView>;
}

export type PullView = {
  state: "open" | "closed" | "merged";
  title: string;
  body: string;
  head: string;
  labels: string[];
  /** The bodies of the comments by Reeve's account, oldest first. */
  reeveComments: string[];
  /** The newest `Agent Review Verdict` on the head, as a status or as a check run. */
  verdict: { state: "success" | "failure" | "pending"; summary: string } | undefined;
  /** How many approving reviews by Reeve's account stand undismissed. */
  reeveApprovals: number;
  /** How many comment-only reviews Reeve's account has submitted. */
  reeveReviews: number;
  /**
   * Those that Reeve's account started, oldest first, each at the last line that it was put on.
   * Settled is resolved, or on Gitea a body that holds `<!-- reeve:settled`.
   */
  threads: { path: string; line: number | null; body: string; isSettled: boolean }[];
  /** Of the newest verdict run on the head. Gitea has none. */
  annotations?: Annotation[];
  /** Whether it waits in the merge queue. Gitea has none. */
  isQueued?: boolean;
  /** The verdict on its merge group's commit. */
  groupVerdict?: PullView["verdict"];
};
