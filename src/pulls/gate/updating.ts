import { type Condition, type Remedy, type Unmet, unmet } from "../../domain/condition.ts";
import { may } from "../../policy/abilities.ts";
import type { PullFacts } from "../facts.ts";
import { mayTry, refusalOf } from "../refusals.ts";

/** Why Reeve never updates this branch. Empty where the policy has simply not asked it to. */
function whyNeverUpdated({ setup: { policy }, pushStartsCi, isBranchShared }: PullFacts): string | undefined {
  if (!may(policy, "merge") || !policy.merge.updateBranch) return "";
  if (!pushStartsCi) return "A push with a job's token starts no CI, so Reeve does not update it. ";
  return isBranchShared
    ? "Its branch serves more than this pull request, so Reeve does not update it. "
    : undefined;
}

/** For a branch that has to be updated. That comes last, so it keeps nobody from making their move. */
export function updateRemedy(facts: PullFacts): Remedy {
  const update = { needs: "update", order: "last" } as const;
  const byAuthor = `Its author has to merge ${facts.pull.base} in, or rebase.`;
  if (!may(facts.setup.policy, "merge")) {
    const cure = `${byAuthor} Whoever merges it can also update its branch, and merge once CI has passed.`;
    return { ...update, move: "maintainer", task: "merge", cure };
  }
  const why = whyNeverUpdated(facts) ?? (refusalOf(facts, "update") && "");
  if (why !== undefined) return { ...update, move: "author", cure: `${why}${byAuthor}` };
  const cure = updatesBeforeApproval(facts)
    ? "Reeve updates it, one pull request at a time. Approve it after that, or the update dismisses the approval."
    : "Reeve updates it once nothing else holds it, one pull request at a time.";
  return { ...update, move: "reeve", cure };
}

/** Only once, or one that nobody reviews would be updated, and tested, after every merge. */
function updatesBeforeApproval({ snapshot, record }: PullFacts): boolean {
  return snapshot.dismissesApprovals === true && !record.inspection?.updatedFrom;
}

/** Whether an update by Reeve is the next step. */
export function awaitsUpdate(facts: PullFacts, gate: Condition): boolean {
  const holds = unmet(gate);
  const canWait = ({ needs, state }: Unmet) =>
    needs === "update" ||
    needs === "run" ||
    (needs === "resolve" && state === "wait") ||
    (needs === "review" && updatesBeforeApproval(facts));
  return (
    holds.some(({ needs }) => needs === "update") &&
    holds.every(canWait) &&
    whyNeverUpdated(facts) === undefined &&
    mayTry(facts, "update")
  );
}
