import { isSameAccount } from "../domain/account.ts";
import { isOwn, marker } from "../domain/own.ts";
import { stancesOf } from "../domain/stances.ts";
import { digest } from "../text/digest.ts";
import { inlineText } from "../text/markdown-safe.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import { KEPT_IDS, subjectOf } from "./record.ts";
import { mayTry } from "./refusals.ts";
import type { ReviewState } from "./review-state.ts";

/** Keeps Reeve's approving review, for branches that require one, in step with the verdict. */
export function approvalEffects(facts: PullFacts, reviewState: ReviewState): Effect[] {
  const { snapshot, identity, pull, setup, record } = facts;
  const topic = `approval ${digest(subjectOf(pull)).slice(0, 16)}`;
  const isApproved = reviewState.decision === "approve";
  const own = snapshot.reviews.filter((review) => isOwn(review, identity));

  const approvals = own.filter(({ state }) => state === "approved");
  // Of two that racing runs gave, the newer stays: dismissing it would clear Reeve's stance.
  const kept = isApproved ? approvals.findLast((review) => isOwn(review, identity, topic)) : undefined;
  const stale = approvals.filter((review) => review !== kept);
  const effects: Effect[] = (mayTry(facts, "dismiss") ? stale : []).map(({ id }) => ({
    kind: "dismiss",
    id,
    reason: kept
      ? "A newer approval replaces it."
      : "The approval no longer holds for the pull request as it stands.",
  }));

  const withdrawn = new Set(record.withdrawn);
  const unnoted = stale.map(({ id }) => id).filter((id) => !withdrawn.has(id));
  if (unnoted.length > 0) {
    const fields = { withdrawn: [...record.withdrawn, ...unnoted].slice(-KEPT_IDS) };
    effects.unshift({ kind: "note", fields, reason: "To tell its own dismissal from a maintainer's." });
  }

  // One that a maintainer dismissed counts as given: they have the last word.
  const isGiven = own.some(
    (review) => isOwn(review, identity, topic) && (review.state === "approved" || !withdrawn.has(review.id)),
  );
  // On a person's token, approving would replace that person's own request for changes.
  const holderObjects = stancesOf(snapshot.reviews).some(
    ({ author, state }) => state === "changes-requested" && isSameAccount(author, identity.self),
  );
  const isWanted = setup.policy.abilities.approve && isApproved && !reviewState.due;
  if (isWanted && !isGiven && !holderObjects && mayTry(facts, "approve")) {
    const body = `${marker(topic)}\n${inlineText(reviewState.reason)}`;
    effects.push({ kind: "approve", head: pull.head, body, reason: reviewState.reason });
  }
  return effects;
}
