import type { PullRequest } from "../domain/pull.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { holders } from "../pulls/commands/hold.ts";
import { observe as observePull } from "../pulls/observe.ts";
import { pullRecord } from "../pulls/record.ts";
import { reviewStateOf } from "../pulls/review-state.ts";
import { type Feedback, feedbackOn, othersChecks } from "./feedback.ts";
import type { Job } from "./record.ts";

/** Reeve's pull request, as far as revising it goes. */
export type Proposed = {
  pull: PullRequest;
  left: Feedback[];
  /** A person has said that it stays as it is. */
  isHeld: boolean;
  isBeingReviewed: boolean;
  hasRunningChecks: boolean;
};

export async function proposedBy(repo: RepoContext, { branch }: Job): Promise<Proposed | undefined> {
  const { wiring } = repo;
  const pull = await wiring.forge.pulls.newestFrom(branch);
  if (pull?.state !== "open")
    return pull && { pull, left: [], isHeld: false, isBeingReviewed: false, hasRunningChecks: false };
  const { value: record } = await pullRecord(wiring, pull.number).load();
  const snapshot = await wiring.forge.pulls.snapshot(pull.number);
  const facts = await observePull(repo, snapshot, record);
  const reviewState = reviewStateOf(facts, facts);
  return {
    pull: snapshot.pull,
    left: feedbackOn(facts, reviewState),
    isHeld: snapshot.pull.draft || holders(record).length > 0 || reviewState.override !== undefined,
    // A command that the record does not hold yet may be a hold.
    isBeingReviewed:
      reviewState.due !== undefined || reviewState.hold === "pushing" || facts.commands.length > 0,
    hasRunningChecks: othersChecks(facts).some(({ state }) => state === "pending"),
  };
}
