import type { Account } from "./account.ts";
import type { Comment } from "./comment.ts";

export type Repository = {
  /** The forge's numeric id, which survives a rename. */
  id: string;
  owner: string;
  name: string;
  defaultBranch: string;
};

export const slugOf = ({ owner, name }: { owner: string; name: string }) => `${owner}/${name}`;

export type PullRequest = {
  number: number;
  url: string;
  state: "open" | "closed" | "merged";
  draft: boolean;
  title: string;
  body: string;
  /** Null when the account was deleted. */
  author: Account | null;
  /** The full id of the head commit. */
  head: string;
  headBranch: string;
  /** `owner/name` of the repository that holds the head branch; null for a deleted fork. */
  headRepository: string | null;
  /** The name of the target branch. */
  base: string;
  /** A commit of the target branch, no older than the point where the head leaves it. */
  baseCommit: string;
  labels: string[];
  createdAt: string;
  updatedAt: string;
};

export type Check = {
  name: string;
  /** `passed` covers neutral and skipped runs. A state that Reeve does not know is `pending`. */
  state: "passed" | "failed" | "pending";
  kind: "run" | "status";
  /** The forge's own word for the state, such as `timed_out`. */
  detail: string;
  /** A status's description, or a check run's title. */
  summary: string;
  /** The id of the App that made a check run. */
  appId?: string;
  /** Who set a status. */
  creator?: Account;
  url?: string;
  /** When it was started. A job that is run again tests the same tree, so this is the time of its first attempt. */
  startedAt?: string;
  /** When it last reported. */
  updatedAt?: string;
  /** This attempt has no result, and the last one that has failed at that time. */
  lastFailedAt?: string;
  /** It failed, and a later run skipped it. */
  wasSkippedSince?: true;
  /** Several jobs of these workflow files report under its name, so a pass may hide another result. It stays `pending`. */
  sharedBy?: string[];
  /** Set for a job of GitHub Actions. */
  job?: Job;
};

export type Job = {
  runId: string | undefined;
  /** Undefined where the token may not read workflow runs. */
  workflow: { path: string | undefined; name: string | undefined; event: string } | undefined;
  /** The check stands for a workflow run whose state none of its jobs shows. */
  isWholeRun?: true;
};

/** The `detail` of a pending workflow run that starts only once a maintainer allows it. */
export const AWAITING_APPROVAL = "awaiting approval";

/** What CI has done around a pull request. */
export type CiHistory = {
  /** The checks on each of its earlier heads. */
  earlierHeads: Check[][];
  /** The checks that each of the last pull requests into its target had when it merged. */
  merged: Check[][];
  /** The checks on the target's tip, and then on each of the commits just before it. */
  target: Check[][];
  retargetedAt: string | undefined;
  /** The head was seen to hold the target's tip. False leaves that open. */
  holdsTip: boolean;
};

/** How many merged pull requests, and how many of the target's commits, a `CiHistory` holds at most. */
export const CI_HISTORY_LENGTH = 5;

export type RequiredCheck = {
  name: string;
  /** Only this App's run satisfies it. */
  appId?: string;
  /** The name is a glob, in which `*` matches anything. */
  pattern?: true;
};

export type Review = {
  id: string;
  author: Account | null;
  state: "approved" | "changes-requested" | "commented" | "dismissed";
  body: string;
  commit: string | null;
  submittedAt: string;
  editedAt: string | null;
  hidden: boolean;
  url: string;
};

export type Thread = {
  id: string;
  path: string;
  /** Null for a thread on a whole file. */
  line: number | null;
  /** Set when `line` is one of the old file. */
  side?: "old" | undefined;
  resolved: boolean;
  /** The id of whoever resolved it. Null where the forge names nobody, as GitHub may for an App. */
  resolvedBy?: string | null | undefined;
  /** The code that it is about has changed since. */
  outdated: boolean;
  /** Oldest first, and never empty. */
  comments: Comment[];
};

export type Ending = {
  at: string;
  /** Null when the account was deleted, or the forge does not say. */
  by: Account | null;
  /** What a merge landed as. Of a rebase, the last commit. */
  commit?: string;
};

type QueueEntry = {
  /** The trial merge on which the required checks have to pass again. Undefined until it is built. */
  groupCommit: string | undefined;
  /** Undefined while there is no such commit, or when they could not all be read. */
  groupChecks: Check[] | undefined;
};

/** One look at a pull request. Lists are whole, over every page, and oldest first. */
export type PullSnapshot = {
  pull: PullRequest;
  comments: Comment[];
  /** Submitted reviews; pending ones are left out. */
  reviews: Review[];
  threads: Thread[];
  /** The forge's own summary of the reviews that branch protection asks for. */
  reviewDecision: "approved" | "changes-requested" | "required" | "not-required" | "unknown";
  /** The newest attempt of each check on the head. Undefined when they could not all be read. */
  checks: Check[] | undefined;
  /** Why not, where the forge can tell. */
  checksUnread?: { problem: string; cure: string };
  /** What the target branch's protection and rulesets require. Undefined when unreadable. */
  requiredChecks: RequiredCheck[] | undefined;
  conflicts: "none" | "some" | "unknown";
  /** Whether branch protection lets it merge, or enter the merge queue, without anyone's right to bypass it. */
  protection: "satisfied" | "blocked" | "behind" | "unknown";
  /** Set where branch protection is known to refuse a branch that is behind, even while this one is not. */
  mustBeUpToDate?: true;
  /** Set where branch protection is known to drop approvals when the branch is updated. */
  dismissesApprovals?: boolean;
  /** Whether branch protection wants every thread resolved. Absent where it is known not to. */
  threadResolution?: "required" | "unknown" | undefined;
  /** Merging it would merge other pull requests too. */
  stacked: boolean;
  reopenedBy: (Account | null)[];
  /** Who merged it, or closed it last. Undefined while it is open. */
  ending: Ending | undefined;
  /** The target branch's merge queue, which only GitHub has. There is an `entry` while it waits in it. */
  queue: { isEnabled: boolean; entry?: QueueEntry };
};

/** Whether its branch is in that repository, as opposed to in a fork. */
export function comesFrom({ headRepository }: PullRequest, { owner, name }: Repository): boolean {
  return headRepository?.toLowerCase() === `${owner}/${name}`.toLowerCase();
}

/** Anyone can open a pull request from anyone's branch, so being its author gives no right to that. */
export function isFromAuthorsFork({ headRepository, author }: PullRequest): boolean {
  return (
    author !== null && headRepository?.toLowerCase().startsWith(`${author.login.toLowerCase()}/`) === true
  );
}
