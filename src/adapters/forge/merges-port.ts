import type { Outcome } from "./proposals-port.ts";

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
   * Brings the target into the head branch, by a merge unless `updatesByRebase`. Succeeds if it holds the target
   * already. The new head may take a moment to show, and nothing vouches for its patch: the caller compares that.
   */
  updateBranch?(number: number, expectedHead: string): Promise<Outcome>;
  /** An update replaces the branch's commits, so the new head does not name the old one as a parent. */
  readonly updatesByRebase?: true;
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
