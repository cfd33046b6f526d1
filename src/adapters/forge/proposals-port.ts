import type { Account } from "../../domain/account.ts";
import type { Edit } from "../../domain/edit.ts";

/** A refusal is the forge saying no by its rules, with the cure where known. A fault rejects. */
export type Outcome = { done: true } | { done: false; refusal: string };

export type CommitRequest = {
  branch: string;
  parent: string;
  isNew: boolean;
  message: string;
  edits: Edit[];
};

/** `moved`: the branch is gone, or holds a commit that the caller did not expect. */
export type CommitOutcome =
  { result: "pushed"; commit: string } | { result: "moved" } | { result: "refused"; refusal: string };

export interface Proposals {
  /** Undefined if there is no such branch. The message has no white space at its end. */
  tip(branch: string): Promise<{ commit: string; parents: string[]; message: string } | undefined>;
  /**
   * One commit on `parent`, by Reeve's account. Creates the branch when `isNew`, unless it stands at
   * `parent` already; otherwise the branch must still be at `parent`. Never forces. Files keep their modes.
   * Gitea has no guard for the branch: a push to other files in the moment after the last read gets the
   * commit on top of it, and the result is `moved`.
   */
  commit(request: CommitRequest): Promise<CommitOutcome>;
  /** Succeeds if one is open from that branch already. */
  open(pull: { branch: string; base: string; title: string; body: string }): Promise<Outcome>;
  /** Replaces a pull request's description. */
  describe(number: number, body: string): Promise<void>;
  /** Who last added that label to the issue, and when, by the forge's log. `id` names that event. */
  labelled(issue: number, label: string): Promise<{ id: string; by: Account | null; at: string } | undefined>;
  /**
   * Whether the issue's title or body was edited in that second or later. Undefined where the forge cannot
   * say: Gitea logs no edit of a body, and rules one out only if nothing at all has touched the issue since.
   */
  editedSince(issue: number, time: string): Promise<boolean | undefined>;
}
