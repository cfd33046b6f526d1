import type { Check, PullRequest } from "../../domain/pull.ts";

export type LineCommit = { id: string; parents: string[]; message: string; committedAt?: string | undefined };

/** Undoes what lies between `before` and `commit`, on the target as it is now. */
export type RevertRequest = {
  pull: PullRequest;
  before: string;
  commit: string;
  title: string;
  body: string;
};

/** `conflict`: `paths` are those of its files that the target has changed since. `undone`: nothing is left to undo. */
export type RevertOutcome =
  | { result: "opened" }
  | { result: "undone" }
  | { result: "conflict"; paths: string[] }
  | { result: "refused"; refusal: string };

/** What follows a merge. */
export interface Reverts {
  /** `from` is a commit's id or a full ref. Gives it and its first parents, up to `limit` or to the commit `until`. */
  line(from: string, limit: number, until?: string): Promise<LineCommit[]>;
  /** The messages of a pull request's own commits, also once it is merged. Up to 250. */
  messages(number: number): Promise<string[]>;
  /** Asks for failed checks to run again, and gives those that will. A refusal is no fault. */
  rerun(commit: string, checks: Check[]): Promise<Check[]>;
  /** The newest pull request, in any state, from a branch that `open` would make. */
  find(pull: PullRequest): Promise<PullRequest | undefined>;
  /** Makes a branch and its pull request, and never forces. The caller sees to it that none is open already. */
  open(request: RevertRequest): Promise<RevertOutcome>;
}
