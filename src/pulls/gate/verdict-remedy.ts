import { BY_APPROVAL, type Condition, type Remedy, type Replaying } from "../../domain/condition.ts";
import { may } from "../../policy/abilities.ts";
import { isDistrusted } from "../admission.ts";
import type { PullFacts } from "../facts.ts";
import type { ReviewState } from "../review-state.ts";

/** Whether the change is wanted at all comes before what else is wrong with it. */
const DECISION: Remedy = { ...BY_APPROVAL, order: "first" };
const OBJECTION = { priority: "P1", kind: "ci-comment" } as const;
const TRIES_AGAIN = "Reeve will try again by itself.";

/** What lifts a verdict that is no approval. */
export function verdictRemedy(facts: PullFacts, state: ReviewState, closing: Condition): Remedy & Replaying {
  if (state.decision === "close") return { ...closeRemedy(facts, closing), ...OBJECTION };
  if (state.decision !== "request-changes") return reviewRemedy(facts, state);
  if (state.hold === "admission") {
    const { cure, countedAs: _, ...admission } = reviewRemedy(facts, state);
    return { ...admission, ...OBJECTION, cure: `Push a fix. ${cure}` };
  }
  const cure =
    "Push a fix, and Reeve reviews it again. If a finding is wrong, a maintainer can comment `/reeve dismiss` with its id.";
  return { ...OBJECTION, move: "author", cure, isLiftedByApproval: true };
}

function closeRemedy({ setup, reopenedByMaintainer }: PullFacts, closing: Condition): Remedy {
  const byMaintainer: Remedy = { ...DECISION, task: "close" };
  if (closing.state !== "pass") {
    const cure = `${closing.why} Push a change.`;
    return reopenedByMaintainer ? { ...BY_APPROVAL, move: "author", cure } : { ...byMaintainer, cure };
  }
  const appeal = "To appeal, say here why it belongs.";
  if (!may(setup.policy, "close")) return { ...byMaintainer, cure: `A maintainer can close it. ${appeal}` };
  const cure = `A maintainer can reopen it, and Reeve will not close it again. ${appeal}`;
  return { ...DECISION, move: "reeve", cure };
}

/** What lifts a review that has not begun, has not finished, or leaves the decision to a person. */
export function reviewRemedy(
  facts: PullFacts,
  { hold, due, retryAt, setback }: ReviewState,
): Remedy & Replaying {
  const byItself: Remedy = { move: "reeve", kind: "pending", isLiftedByApproval: true, cure: TRIES_AGAIN };
  const fault: Remedy = { ...DECISION, task: "fault", kind: "unknown" };
  switch (hold) {
    case "admission": {
      const why = isDistrusted(facts)
        ? "this author's pull requests are held for a maintainer"
        : "the author has no write access and is not on the allowlist";
      const cure = `Only the built-in rules have run, because ${why}. A maintainer can start the review of this commit by commenting \`/reeve review\`.`;
      return { move: "maintainer", order: "first", task: "admit", kind: "approvals", cure, countedAs: hold };
    }
    case "draft": {
      const cure = "Mark it as ready, or a maintainer can comment `/reeve review`.";
      return { move: "author", kind: "draft", cure, countedAs: hold, isOnForge: true };
    }
    case "checks":
      return { move: "reeve", order: "last", cure: "Reeve approves it once they pass." };
    case "pushing":
      return byItself;
    case "policy":
      return { ...fault, cure: MEND_POLICY };
    case "unreadable":
      return { ...fault, cure: TRIES_AGAIN };
  }
  if (due || (retryAt && setback?.transient)) return byItself;
  if (!setback) return retryAt ? { ...DECISION, cure: TRIES_AGAIN } : DECISION;
  return { ...fault, cure: retryAt ? TRIES_AGAIN : "A maintainer can comment `/reeve review` to try again." };
}

export const MEND_POLICY = "Mend the policy on the default branch.";
