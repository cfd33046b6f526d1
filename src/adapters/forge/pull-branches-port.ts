import type { Edit } from "../../domain/edit.ts";
import type { PullRequest } from "../../domain/pull.ts";
import type { CommitOutcome } from "./proposals-port.ts";

/** GitHub lists no more of a pull request's commits. */
export const MOST_PULL_COMMITS = 250;

/** The branches that pull requests come from, in this repository or in a fork. */
export interface PullBranches {
  /** Up to 250 of the commits that it would bring in. */
  commits(pull: PullRequest): Promise<{ commit: string; message: string }[]>;
  /**
   * One commit on `pull.head`, with the guards of `Proposals.commit`. Refused for a protected branch, for the
   * default branch of the repository that holds it, and for a fork that allows no edits by maintainers.
   */
  commit(pull: PullRequest, change: { message: string; edits: Edit[] }): Promise<CommitOutcome>;
}
