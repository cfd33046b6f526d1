import type { Remedy, Replaying } from "../domain/condition.ts";
import { blocks } from "../domain/finding.ts";
import type { ModelFailure } from "../domain/review.ts";
import type { Decision, Verdict } from "../domain/verdict.ts";
import { modelSettingsHash, SECOND } from "../engine/backoff.ts";
import { aboutOpen } from "../proof/wording.ts";
import { verdictOf } from "../review/verdict.ts";
import { sentence, shortCommit } from "../text/words.ts";
import { isAdmitted } from "./admission.ts";
import { commandFor } from "./commands/command.ts";
import { dismissalsIn } from "./commands/dismiss.ts";
import type { Case, Circumstances } from "./facts.ts";
import { admissionRemedy, BEFORE_REVIEW, DECISION } from "./gate/review-remedies.ts";
import { type CommandEntry, type Inspection, isSameSubject, subjectOf } from "./record.ts";
import { covers, nextAttempt, reviewFor, setbackOf } from "./reviews.ts";
import { routineBumpState } from "./routine-bump.ts";

/** How far Reeve's review has come, for the present head, target and description. The gate's `approved` is built from it. */
export type ReviewState = {
  decision: Decision;
  reason: string;
  /** What lifts it, if the review has not begun. It becomes the remedy of that condition, where views read it. */
  remedy?: Remedy & Replaying;
  /** The work that comes next, if it is due. Until it is done, the decision is provisional. */
  due?: "inspect" | "review";
  /** Why the review failed, if trying again can change the decision. */
  setback?: ModelFailure;
  /** When a failed or postponed review is due. */
  retryAt?: Date;
  /** What the rules and the model found. A maintainer's approval outranks it, and leaves it on show. */
  verdict?: Verdict;
  inspection?: Inspection;
  /** The `/reeve approve` that holds. */
  override?: CommandEntry;
  /** The objection comes from a review of the same code under another description, target or policy. */
  isCarriedOver?: boolean;
};

export function reviewStateOf(item: Case, circumstances: Circumstances): ReviewState {
  const own = ownReviewState(item, circumstances);
  const override = commandFor(item.record, "approve", subjectOf(item.pull));
  const isContested = own.decision === "approve" && item.record.contested === item.pull.head;
  if (!override || isUnconfirmed(override, item))
    return isContested ? { ...own, ...waiting(CONTESTED) } : own;
  return {
    decision: "approve",
    reason: `Approved by ${override.by} at ${shortCommit(override.subject.head)}.`,
    override,
    verdict: own.verdict,
    inspection: own.inspection,
    due: own.due === "inspect" ? "inspect" : undefined,
  };
}

/** The target has moved since the approval, and only a reading could show that the change is still the same. */
function isUnconfirmed({ baseCommit }: CommandEntry, { pull, record, unreadable }: Case): boolean {
  if (pull.state !== "open" || unreadable === undefined) return false;
  return ![baseCommit, record.inspection?.baseCommit].includes(pull.baseCommit);
}

function ownReviewState(item: Case, circumstances: Circumstances): ReviewState {
  const { setup } = circumstances;
  const { inspection } = item.record;
  if (setup.fault)
    return waiting(
      `The policy is broken, so automation has stopped. ${setup.fault.message}`,
      BEFORE_REVIEW.policy,
    );
  if (item.unreadable)
    return waiting(`The change could not be read: ${sentence(item.unreadable)}`, BEFORE_REVIEW.unreadable);
  if (inspection?.setupId === setup.inspectionId && isSameSubject(inspection.subject, subjectOf(item.pull))) {
    const state = { ...inspected(item, inspection, circumstances), inspection };
    const [{ verdict }, { proof }] = [state, item.record];
    // A rebase or an edited description keeps the proof, as it keeps an objection.
    if (!verdict || proof?.code !== inspection.code) return state;
    return { ...state, verdict: { ...verdict, proof: aboutOpen(proof.shown, verdict.findings) } };
  }
  return { ...waiting(REVIEWING), due: "inspect" };
}

const REVIEWING = "The review is under way.";

function waiting(reason: string, remedy?: Remedy): ReviewState {
  return { decision: "needs-human", reason, remedy };
}

function inspected(item: Case, inspection: Inspection, circumstances: Circumstances): ReviewState {
  const { setup, model, now } = circumstances;
  const request = commandFor(item.record, "review", inspection.subject);
  const isDismissed = dismissalsIn(item.record);
  const rules = {
    category: inspection.category,
    ruleFindings: inspection.findings,
    ruleProgress: inspection.progress,
    isDismissed,
  };
  const byRules = verdictOf({ ...rules, review: null });

  if (!request && item.pull.draft)
    return { ...waiting("Reeve does not review drafts.", BEFORE_REVIEW.draft), verdict: byRules };
  const entry = reviewFor(item.record.reviews, inspection, setup, isDismissed);
  if (item.isRevert && !request && !entry) return { ...revertState(item, byRules), verdict: byRules };
  const asRoutineBump =
    request || entry ? undefined : routineBumpState(item, inspection, byRules, circumstances);
  if (asRoutineBump) return { ...asRoutineBump, verdict: byRules };
  if (!request && !isAdmitted(item, setup.policy)) {
    const reason = `${byRules.decision === "request-changes" ? `${byRules.reason} ` : ""}The review is waiting for a maintainer.`;
    return { decision: byRules.decision, reason, remedy: admissionRemedy(item), verdict: byRules };
  }

  if (!entry) {
    if (model === undefined) return { decision: byRules.decision, reason: byRules.reason, verdict: byRules };
    const quietUntil = request ? undefined : endOfQuiet(item, circumstances);
    return quietUntil
      ? { ...waiting(REVIEWING, BEFORE_REVIEW.pushing), retryAt: quietUntil, verdict: byRules }
      : { ...waiting(REVIEWING), due: "review", verdict: byRules };
  }
  const isCarriedOver = !covers(entry, inspection, setup);
  const verdict = verdictOf({
    ...rules,
    category: entry.category,
    review: entry.review,
    carriedOver: isCarriedOver,
  });
  const unanswered = item.record.reviews.some((one) => one.request === request?.id) ? undefined : request;
  const retryAt =
    model === undefined
      ? undefined
      : nextAttempt(entry, {
          modelSettings: modelSettingsHash(model, setup.policy),
          request: unanswered,
          isDismissed,
        });
  const due = retryAt && retryAt <= now ? "review" : undefined;
  const reviewState = {
    decision: verdict.decision,
    reason: verdict.reason,
    verdict,
    isCarriedOver,
    setback: setbackOf(entry, isDismissed),
    retryAt,
    due,
  } as const;
  if (verdict.decision !== "approve") return reviewState;
  // An approval that a maintainer has asked to have looked at again is no approval meanwhile.
  if (due) return { ...reviewState, ...waiting(REVIEWING) };
  return entry.isContested ? { ...reviewState, ...waiting(CONTESTED) } : reviewState;
}

/** A revert brings back code that was there before, so no model is paid to read it unless a maintainer asks. */
function revertState({ isApprovedByPerson }: Case, byRules: Verdict): ReviewState {
  if (byRules.findings.some((finding) => blocks(finding) || finding.needsPerson))
    return waiting("The rules object to what this revert brings back.", DECISION);
  if (isApprovedByPerson) return { decision: "approve", reason: "A person has approved this revert." };
  return waiting("A revert waits for a person.", {
    ...DECISION,
    cure: "`/reeve review` has the model read it. To let it merge, approve it in a review, or comment `/reeve approve`.",
  });
}

const CONTESTED =
  "An earlier review objected to this commit, and its record is lost. A second opinion does not lift that.";

/** One push often follows another, so a later review waits until the head has stood for a moment. */
function endOfQuiet({ record }: Case, { setup, isWatching, now }: Circumstances): Date | undefined {
  if (!isWatching || record.reviews.length === 0 || !record.seenSince) return undefined;
  const end = new Date(Date.parse(record.seenSince) + setup.policy.review.quietSeconds * SECOND);
  return end > now ? end : undefined;
}
