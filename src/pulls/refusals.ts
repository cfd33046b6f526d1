import { HOUR, MINUTE, retryAt } from "../engine/backoff.ts";
import type { PullFacts } from "./facts.ts";
import { isSameSubject, type PullRecord, subjectOf } from "./record.ts";

const AFTER_REFUSAL = { first: 2 * MINUTE, longest: 6 * HOUR };

type Refused = { reason: string; retryAt: Date; isDue: boolean };

/** The forge's last refusal of this write, if it was for the pull request as it stands. */
export function refusalOf(
  { record, pull, now }: PullFacts,
  write: keyof PullRecord["refusals"],
): Refused | undefined {
  const refusal = record.refusals[write];
  if (!refusal || !isSameSubject(refusal.subject, subjectOf(pull))) return undefined;
  const again = retryAt(refusal.at, refusal.attempts, AFTER_REFUSAL);
  return { reason: refusal.reason, retryAt: again, isDue: again <= now };
}

export function mayTry(facts: PullFacts, write: keyof PullRecord["refusals"]): boolean {
  return refusalOf(facts, write)?.isDue ?? true;
}
