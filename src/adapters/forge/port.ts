import type { Account, Permission } from "../../domain/account.ts";
import type { Change } from "../../domain/change.ts";
import type { Comment } from "../../domain/comment.ts";
import { UsageError } from "../../domain/errors.ts";
import type { Issue, IssueSnapshot } from "../../domain/issue.ts";
import type { PullRequest, PullSnapshot, Repository, Thread } from "../../domain/pull.ts";
import type { Sources, Tree } from "../../domain/sources.ts";
import type { StateRef } from "../../domain/state-ref.ts";
import type { Ci } from "./ci-port.ts";
import type { History, LandedCommit } from "./history-port.ts";
import type { Outcome, Proposals } from "./proposals-port.ts";

export type * from "./ci-port.ts";
export type * from "./history-port.ts";
export type * from "./proposals-port.ts";
export type { Tree };

/**
 * One repository on one forge. Every call rejects with a ServiceError rather than return a part or
 * an empty list, and no call that creates something is retried blindly. What is required is enough to
 * review pull requests. A driver leaves out any other ability, or optional method, that its forge lacks.
 */
export interface Forge extends Partial<Abilities> {
  /** Where it looks for CODEOWNERS and workflow files, and how it reads them. It tells nothing else. */
  readonly dialect: "github" | "gitea";
  /** Host and port of the web interface, in lower case: `github.com`, not `api.github.com`. */
  readonly host: string;
  /** As it was when the forge was opened. */
  readonly repository: Repository;
  /** Whom Reeve acts as: a person's account on a token, `slug[bot]` as an App. */
  readonly self: Account;
  /** Set when Reeve runs as an App, which publishes check runs instead of commit statuses. */
  readonly appId: string | undefined;
  /** False where pushes and pull requests by this token start no CI: an Action's own token. */
  readonly startsCi: boolean;
  readonly files: Files;
  readonly people: People;
  readonly pulls: Pulls;
  readonly comments: Comments;
  readonly labels: Labels;
  readonly checks: Checks;
  readonly pause: Pause;
}

type Abilities = {
  /** Approving, and taking an approval back. */
  reviews: Reviews;
  /** Findings as comments on lines. The summary comment has them all anyway. */
  threads: Threads;
  /** Without both of these, nothing merges. */
  ci: Ci;
  merges: Merges;
  issues: Issues;
  /** Reeve's own branches and pull requests, for fixes. */
  proposals: Proposals;
  /** For replays, and for filling the trust ledger from the past. */
  history: History;
  protection: Protection;
  /** Gitea has none: its API cannot move a ref by compare-and-swap. */
  stateRef: StateRef;
};

/** For work that cannot be done without that ability. */
export function abilityOf<Name extends keyof Abilities>(
  forge: Partial<Pick<Abilities, Name>> & { host: string },
  name: Name,
): Abilities[Name] {
  const abilities: Partial<Pick<Abilities, Name>> = forge;
  const ability = abilities[name];
  if (ability) return ability;
  throw new UsageError({
    place: forge.host,
    problem: `Reeve cannot use ${name} on this forge`,
    cure: "Do that on the forge itself.",
  });
}

/** What stands for a write that the forge has no ability for. `what` follows "Reeve cannot". */
export const unsupported = (what: string) =>
  ({
    done: false,
    result: "refused",
    refusal: `Reeve cannot ${what} on this forge. Do it by hand.`,
  }) as const;

/** A forge may number issues and pull requests apart, so a number alone names neither. */
export type ItemAddress = { kind: "pull" | "issue"; number: number };

export interface Files {
  /** The tip of whichever branch is the default now. */
  defaultBranch(): Promise<Tree>;
  /** Newest first, with the committer's time. Up to 50 take one request, which on GitHub is conditional. */
  commits(branch: string, limit: number): Promise<LandedCommit[]>;
  /** A permanent web address, which is safe inside a Markdown link. */
  linkTo(commit: string, path: string, line?: number): string;
  /** By a full commit id, which may be the head of a pull request from a fork. No attribute alters a file. */
  sources(commit: string): Sources;
  /**
   * Fills an empty folder with that commit: binary files, modes and symlinks too, and no `.git`. No attribute
   * alters or omits a file. Never writes through a link or outside the folder. Refuses more than 100,000
   * files, 1 GiB in all or 100 MiB in one file.
   */
  unpack(commit: string, folder: string): Promise<void>;
}

export interface People {
  /** Live access to the repository. */
  permission(account: Account): Promise<Permission>;
  /** Whoever holds that login now, in any letter case. */
  find(login: string): Promise<Account | undefined>;
  /** `team` is `org/team`. Undefined when the token cannot see the team, or there is none. */
  isInTeam?(account: Account, team: string): Promise<boolean | undefined>;
}

/** Undefined where the forge keeps no record that settles it. */
export type ChangedSince = {
  head: boolean | undefined;
  base: boolean | undefined;
  description: boolean | undefined;
};

export const MOST_RECENTLY_UPDATED = 50;

/** `open` is as `listOpen` would give it, and undefined once it has ended. */
export type UpdatedPull = { number: number; updatedAt: string; open: PullRequest | undefined };

export interface Pulls {
  /** Every open pull request, oldest first. `baseCommit` may lag behind a snapshot's. */
  listOpen(): Promise<PullRequest[]>;
  /**
   * Up to 50 pull requests in any state, the most recently updated first. A push, a retarget, an ending and
   * a reopening are all updates. It is one request where a page holds so many, which on GitHub is conditional.
   */
  recentlyUpdated?(): Promise<UpdatedPull[]>;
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

/** On the lines `line` to `endLine` of the new file. Its thread is at `endLine`; Gitea shows no range. */
export type LineComment = { path: string; line: number; endLine: number; body: string };

/** GitHub needs a body. Gitea joins the comments that end on one line into one thread. */
export type InlineReview = { commit: string; body: string; comments: LineComment[] };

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
}

/** Pull requests never count as issues. The lists are empty where issues are off, or tracked elsewhere. */
export interface Issues {
  /** Oldest first. A new comment changes `commentCount`. Asking again spends no quota if nothing changed. */
  listOpen(): Promise<Issue[]>;
  /** Up to 50 closed issues, the most recently updated first. As cheap to repeat as `listOpen`. */
  listRecentlyClosed(): Promise<Issue[]>;
  /** Rejects with a UsageError when there is no such issue. */
  snapshot(number: number): Promise<IssueSnapshot>;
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
  recent(): AsyncIterable<Pick<Comment, "author" | "body"> & { item: ItemAddress }>;
  create(item: ItemAddress, body: string): Promise<void>;
  /** `id` is as a snapshot gave it. A driver that needs the comment's item too puts that into the id. */
  edit(id: string, body: string): Promise<void>;
  /** Succeeds if it is already gone. */
  remove(id: string): Promise<void>;
}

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

export type CheckReport = {
  name: string;
  /** Only `success` may satisfy a required check. `action-required` is a failure that asks for a person. */
  state: "success" | "failure" | "action-required" | "pending";
  /** One line of at most 140 characters. It reads back as `Check.summary`. */
  summary: string;
  /** Markdown, shown where the forge has room for it. */
  details: string;
  url: string;
  /** A check run shows the first 50, and a status none. One that is refused never fails the report. */
  annotations?: Annotation[];
};

/** The title and the message are plain text. */
export type Annotation = {
  path: string;
  line: number;
  endLine: number;
  level: "failure" | "warning" | "notice";
  title: string;
  message: string;
};

export interface Checks {
  publish(commit: string, report: CheckReport): Promise<void>;
}

export type MergeMethod = "squash" | "merge" | "rebase";

export type MergeRequest = {
  head: string;
  base: string;
  /** If given, the commit at which the target must still be. */
  baseCommit?: string | undefined;
  method: MergeMethod;
};

/**
 * `queued`: it waits in the merge queue, and is not merged yet. `moved`: the head or the target is no
 * longer the expected one. `later`: the forge is not ready to say. `pending`: it is merging in the
 * background, which may still fail, and which only a push calls off.
 */
export type MergeOutcome =
  | { result: "merged" | "queued" | "moved" | "later" }
  | { result: "pending"; id: string }
  | { result: "refused"; refusal: string };

export interface Merges {
  /**
   * Merges only if `head` and `base` still stand, and never with a right to bypass protection. Where the
   * target has a merge queue, it joins the back of it, and the queue's own method applies.
   */
  merge(number: number, request: MergeRequest): Promise<MergeOutcome>;
  /** What has become of a `pending` merge, where a forge has those. Undefined if it does not say. */
  result?(number: number, id: string): Promise<MergeOutcome | undefined>;
  /** Where a forge has merge queues. Succeeds if it is not in one. Refused if the queue has merged it already. */
  dequeue?(number: number): Promise<Outcome>;
  /**
   * Merges the target into the head branch, and never rebases. Succeeds if there is nothing to merge.
   * The new head may take a moment to show.
   */
  updateBranch?(number: number, expectedHead: string): Promise<Outcome>;
}

/** The switch that stops every write, wherever Reeve runs: a label that the repository has or lacks. */
export interface Pause {
  /** Always asks the forge. On GitHub that spends no quota while the labels are unchanged. */
  isOn(): Promise<boolean>;
  /** Succeeds if it is already so. */
  set(on: boolean): Promise<void>;
}

/** In sentences, for a person to confirm. */
export type ProtectionPlan = {
  present: string[];
  /** Everything that would be different, side effects included. Empty if the check is required already. */
  changes: string[];
  /** What stands in the check's way, and is not Reeve's to change. */
  warnings: string[];
};

/** Both calls reject with a UsageError when there is no such branch. */
export interface Protection {
  /** What `require` would do. */
  plan(branch: string, check: string): Promise<ProtectionPlan>;
  /** Makes the check required, from Reeve's App if it is one, and keeps all other protection. */
  require(branch: string, check: string): Promise<Outcome>;
}
