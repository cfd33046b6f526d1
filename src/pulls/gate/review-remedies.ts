import { BY_APPROVAL, type Remedy, type Replaying } from "../../domain/condition.ts";
import { isDistrusted } from "../admission.ts";
import type { Case } from "../facts.ts";

export const TRIES_AGAIN = "Reeve will try again by itself.";
export const MEND_POLICY = "Mend the policy on the default branch.";

/** Whether the change is wanted at all comes before what else is wrong with it. */
export const DECISION: Remedy = { ...BY_APPROVAL, order: "first" };
export const FAULT: Remedy = { ...DECISION, task: "fault", kind: "unknown" };
export const BY_ITSELF: Remedy = {
  move: "reeve",
  kind: "pending",
  isLiftedByApproval: true,
  cure: TRIES_AGAIN,
};

/** What lifts each thing that keeps the model from reading a change. */
export const BEFORE_REVIEW = {
  policy: { ...FAULT, needs: "policy", cure: MEND_POLICY },
  unreadable: { ...FAULT, needs: "diff", cure: TRIES_AGAIN },
  pushing: { ...BY_ITSELF, needs: "quiet" },
  checks: { move: "reeve", needs: "checks", order: "last", cure: "Reeve approves it once they pass." },
  draft: {
    move: "author",
    needs: "undraft",
    kind: "draft",
    cure: "Mark it as ready for review, or a maintainer can comment `/reeve review`.",
    countedAs: "draft",
    isOnForge: true,
  },
} satisfies Record<string, Remedy & Replaying>;

export function admissionRemedy(item: Case): Remedy & Replaying {
  const first = isDistrusted(item)
    ? "This author's pull requests are held for a maintainer, who"
    : "A maintainer takes a first look, and";
  return {
    move: "maintainer",
    needs: "admission",
    order: "first",
    task: "admit",
    command: "/reeve review",
    kind: "approvals",
    cure: `${first} can comment \`/reeve review\` to start the automatic review.`,
    countedAs: "admission",
  };
}
