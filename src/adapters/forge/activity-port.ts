import type { PullRequest } from "../../domain/pull.ts";

export const MOST_RECENTLY_UPDATED = 50;

export type UpdatedPull = {
  number: number;
  updatedAt: string;
  /** As `listOpen` would give it. Undefined once it has ended. */
  open: PullRequest | undefined;
};

/** Neither forge can list pull requests by their head: GitHub's list for a commit leaves out those from forks. */
export interface Activity {
  /**
   * Up to 50 pull requests in any state, the most recently updated first. A push, a retarget, an ending and
   * a reopening are all updates. It is one request where a page holds so many, which on GitHub is conditional.
   */
  recentPulls(): Promise<UpdatedPull[]>;
}
