import type { Change } from "../../domain/change.ts";
import type { PullRequest } from "../../domain/pull.ts";
import type { Sources } from "../../domain/sources.ts";

export type MergedPull = Pick<PullRequest, "number" | "title" | "body" | "author"> & {
  mergedAt: string;
  /** What it landed as. Undefined where the forge no longer knows. */
  commit: string | undefined;
  /** GitHub lists at most 3,000. */
  files: { path: string; additions: number; deletions: number }[];
};

export type LandedCommit = { id: string; message: string; at: string };

export type EndedPull = Pick<PullRequest, "number" | "title" | "body"> & {
  endedAt: string;
  isMerged: boolean;
  /** What a merge landed as. */
  commit: string | undefined;
};

/** `body` is undefined where the forge cannot show that it is free of later edits. */
export type Wording = { title: string; body: string | undefined };

export type WordingQuestion = {
  kind: "pull" | "issue";
  number: number;
  at: string;
  /** When the pull request ended. Gitea keeps no earlier bodies, and gives one that is no newer than this. */
  endedAt: string;
};

export interface History {
  /** One of the repository's own Actions variables. */
  variable(name: string): Promise<string | undefined>;
  /** Into any branch, the last merged first. Pages are read as they are needed. */
  mergedPulls(limit: number): AsyncIterable<MergedPull>;
  /** Merged or closed, the last to end first. Pages are read as they are needed. */
  endedPulls(): AsyncIterable<EndedPull>;
  /** A time no later than the push of its head. Undefined where the forge does not say. */
  headTime(pull: PullRequest): Promise<string | undefined>;
  /** A title and a body as they stood at a time. */
  wording(question: WordingQuestion): Promise<Wording>;
}

export type LoggedCommit = LandedCommit & { author: string; parents: string[] };

/** A local repository's history. */
export interface CommitLog {
  /** The newest `limit` commits of a range, parents before children. Rejects with a UsageError if it is none. */
  commits(range: string, limit: number): Promise<LoggedCommit[]>;
  /** The commits whose message holds the word in any case. `revisions` are as for `git log`. */
  mentioning(word: string, revisions: string[]): Promise<LoggedCommit[]>;
  merges(revisions: string[]): Promise<LoggedCommit[]>;
  /** The ids of the commits that a merge brought in. */
  mergedBy(merge: LoggedCommit): Promise<string[]>;
  /** Against its first parent. Of a merge, only the files that differ from every parent. */
  change(commit: LoggedCommit): Promise<Change>;
  sources(commit: string): Sources;
}
