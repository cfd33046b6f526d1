import type { Decision, Verdict } from "../../domain/verdict.ts";
import { verdictOf } from "../../review/verdict.ts";
import { sentence, shortCommit } from "../../text/words.ts";
import { meansOf } from "../backoff.ts";
import { isAdmitted } from "./admission.ts";
import type { Case, Circumstances } from "./facts.ts";
import { type CommandEntry, commandFor, type Inspection, isSameSubject, subjectOf } from "./record.ts";
import { nextAttempt, reviewFor, reviewKey } from "./reviews.ts";

/** Where a pull request stands with Reeve, for its present head, target and description. */
export type Standing = {
  decision: Decision;
  reason: string;
  /** What keeps the model from reading it. */
  hold?: "policy" | "unreadable" | "draft" | "admission";
  /** The work that comes next, if it is due. Until it is done, the decision is provisional. */
  due?: "inspect" | "review";
  /** When a failed review is tried again. */
  retryAt?: Date;
  /** What the rules and the model found. A maintainer's approval outranks it, and leaves it on show. */
  verdict?: Verdict;
  inspection?: Inspection;
  /** The `/reeve approve` that holds. */
  override?: CommandEntry;
  /** The objection comes from a review of the same code under other terms. */
  isCarriedOver?: boolean;
};

export function standingOf(item: Case, circumstances: Circumstances): Standing {
  const own = ownStanding(item, circumstances);
  const override = commandFor(item.record, "approve", subjectOf(item.pull));
  if (!override) return own;
  return {
    decision: "approve",
    reason: `Approved by ${override.by} at ${shortCommit(item.pull.head)}.`,
    override,
    verdict: own.verdict,
    inspection: own.inspection,
    due: own.due === "inspect" ? "inspect" : undefined,
  };
}

function ownStanding(item: Case, circumstances: Circumstances): Standing {
  const { setup } = circumstances;
  const { inspection } = item.record;
  if (setup.fault)
    return waiting(`The policy is broken, so automation has stopped. ${setup.fault.message}`, "policy");
  if (item.unreadable)
    return waiting(`The change could not be read: ${sentence(item.unreadable)}`, "unreadable");
  if (inspection?.setupId === setup.inspectionId && isSameSubject(inspection.subject, subjectOf(item.pull))) {
    return { ...inspected(item, inspection, circumstances), inspection };
  }
  return { ...waiting(REVIEWING), due: "inspect" };
}

const REVIEWING = "The review is under way.";

function waiting(reason: string, hold?: Standing["hold"]): Standing {
  return { decision: "needs-human", reason, hold };
}

function inspected(item: Case, inspection: Inspection, { setup, model, now }: Circumstances): Standing {
  const request = commandFor(item.record, "review", inspection.subject)?.id ?? null;
  const { category, findings: ruleFindings } = inspection;
  const byRules = verdictOf({ category, ruleFindings, review: null });
  const rulesBlock = byRules.decision === "request-changes";

  if (request === null && item.pull.draft)
    return { ...waiting("Waiting until it is no draft.", "draft"), verdict: byRules };
  if (request === null && !isAdmitted(item, setup.policy)) {
    const reason = `${rulesBlock ? `${byRules.reason} ` : ""}The review is waiting for a maintainer.`;
    return { decision: byRules.decision, reason, hold: "admission", verdict: byRules };
  }

  const key = reviewKey(inspection, setup);
  const entry = reviewFor(item.record.reviews, inspection.code, key);
  const retryAt =
    entry && model ? nextAttempt(entry, { means: meansOf(model, setup.policy), request }) : undefined;
  const isDue = model !== undefined && (!entry || (retryAt !== undefined && retryAt <= now));
  const verdict = entry
    ? verdictOf({
        category: entry.category,
        ruleFindings,
        review: entry.review,
        carriedOver: entry.key !== key,
      })
    : byRules;
  if (isDue && !entry) return { ...waiting(REVIEWING), due: "review", verdict };
  return {
    decision: verdict.decision,
    reason: verdict.reason,
    verdict,
    isCarriedOver: entry !== undefined && entry.key !== key,
    retryAt,
    due: isDue ? "review" : undefined,
  };
}
