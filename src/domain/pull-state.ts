import type { Account } from "./account.ts";
import type { PullRequest, PullSnapshot } from "./pull.ts";

/**
 * As much of a snapshot as its source knows: a saved file may hold any subset. What is absent is not
 * known. A saved file has no account ids, so there an account's id is its login in lower case.
 */
export type PullState = Partial<Omit<PullSnapshot, "pull">> & { pull: Partial<PullRequest> };

/** A pull request's state, and what is known of the people in it. */
export type StateReading = {
  state: PullState;
  /** A live source was asked for everything, so what it lacks could not be read. A file just lacks it. */
  source: "forge" | "file";
  /** Whose token read it, where known. */
  viewer: Account | undefined;
  /** Ids of the accounts that belong to the project, as far as the source says. No proof of write access. */
  insiders: ReadonlySet<string>;
};
