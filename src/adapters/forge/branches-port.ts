import type { MergeMethod } from "./merges-port.ts";

/** No call of `Branches` writes to a branch whose name starts otherwise. */
export const OWN_BRANCHES = "reeve/";

export type TrainRequest = {
  branch: string;
  /** A full commit id. */
  base: string;
  /** At least one. A head may be a fork's. */
  pulls: { number: number; head: string }[];
  /** How they will land. Unless it is `merge`, commits that two of them share are new to each. */
  method: MergeMethod;
};

/** `tree` is what the target holds once that pull request and those before it have landed. */
export type BuiltCar = { number: number; tree: string };

/** `conflict` names the first pull request that does not merge onto those before it. Only `built` leaves a branch. */
export type BuildOutcome =
  | { result: "built"; commit: string; cars: BuiltCar[] }
  | { result: "conflict"; number: number }
  | { result: "refused"; refusal: string };

/** Branches on which Reeve has git merge things. A tree is git's own id, so equal ids mean equal files. */
export interface Branches {
  /** Of any branch. Undefined if there is none. */
  tip(branch: string): Promise<{ commit: string; tree: string } | undefined>;
  treeOf(commit: string): Promise<string>;
  /**
   * Creates the branch with those heads merged onto `base` in order, in one push, so that CI runs once. The same
   * request again gives the same commit and starts no CI. Refused if the branch holds anything else: to test
   * the same pull requests again, take a new name. A crash may leave a branch whose name starts with `branch`.
   */
  build(request: TrainRequest): Promise<BuildOutcome>;
  /** Succeeds if it is gone already. Rejects if the forge keeps it. */
  remove(branch: string): Promise<void>;
  /** The whole names of the branches that start so. */
  list(prefix: string): Promise<string[]>;
}
