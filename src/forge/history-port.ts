import type { PullRequest } from "../domain/pull.ts";

export type MergedPull = Pick<PullRequest, "number" | "title" | "body" | "author"> & {
  mergedAt: string;
  /** What it landed as. Undefined where the forge no longer knows. */
  commit: string | undefined;
  /** GitHub lists at most 3,000. */
  files: { path: string; additions: number; deletions: number }[];
};

type LandedCommit = { id: string; message: string; at: string };

export interface History {
  /** One of the repository's own Actions variables. */
  variable(name: string): Promise<string | undefined>;
  /** Into any branch, the last merged first. Pages are read as they are needed. */
  mergedPulls(limit: number): AsyncIterable<MergedPull>;
  /** Newest first, with the committer's time. Up to 50 take one request, which on GitHub is conditional. */
  commits(branch: string, limit: number): Promise<LandedCommit[]>;
}
