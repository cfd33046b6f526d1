import { HOUR, MINUTE, retryAt } from "../engine/backoff.ts";
import type { Written } from "../engine/loop.ts";
import type { Mask } from "../text/secrets.ts";
import type { PullFacts } from "./facts.ts";
import type { Subject } from "./record.ts";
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

/** Notes a refusal in the record. */
export async function refused(
  kind: keyof PullRecord["refusals"],
  why: string,
  subject: Subject,
  wiring: { mask: Mask; now(): Date },
): Promise<Written<PullRecord>> {
  const [reason, at] = [await wiring.mask(why), wiring.now().toISOString()];
  const update = (record: PullRecord): PullRecord => {
    const earlier = record.refusals[kind];
    const attempts = earlier && isSameSubject(earlier.subject, subject) ? earlier.attempts + 1 : 1;
    return { ...record, refusals: { ...record.refusals, [kind]: { subject, reason, at, attempts } } };
  };
  return { outcome: "refused", detail: reason, update };
}
