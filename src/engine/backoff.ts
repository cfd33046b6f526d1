import type { ModelFailure } from "../domain/review.ts";
import type { Policy } from "../policy/schema.ts";
import { digest } from "../text/digest.ts";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Every retry waits twice as long as the one before it, between these bounds. */
type Backoff = { first: number; longest: number };

export const delayAfter = (attempts: number, { first, longest }: Backoff) =>
  Math.min(first * 2 ** (attempts - 1), longest);

/** When to try again after `attempts` failures in a row, the last of them at `failedAt`. */
export function retryAt(failedAt: string, attempts: number, backoff: Backoff, atLeast = 0): Date {
  return new Date(Date.parse(failedAt) + Math.max(delayAfter(attempts, backoff), Math.min(atLeast, DAY)));
}

export const AFTER_FAILURE = { first: 20 * SECOND, longest: 15 * MINUTE };
/** No listing shows when another run lets go of an item. A lease lapses within the longest of these. */
export const WHILE_BUSY = { first: SECOND, longest: 20 * SECOND };
/** Another merge into the same branch is over in about a second. */
export const WHILE_PUT_OFF = { first: SECOND, longest: MINUTE };
/** How long to wait for an item that a user asked about. It is enough for another run's review. */
export const LONGEST_WAIT = 10 * MINUTE;

const AFTER_OUTAGE = { first: 30 * SECOND, longest: HOUR };
/** A turned-down request costs nothing, and mending the key changes nothing that Reeve could see. */
const AFTER_REJECTION = { first: 10 * MINUTE, longest: DAY };

/** When to ask the model again. Undefined where the same question would only fail the same way. */
export function retryAfterFailure({
  at,
  attempts,
  failure,
}: {
  at: string;
  attempts: number;
  failure: ModelFailure;
}): Date | undefined {
  if (failure.transient) return retryAt(at, attempts, AFTER_OUTAGE, failure.retryAfterMs);
  return failure.kind === "rejected" ? retryAt(at, attempts, AFTER_REJECTION) : undefined;
}

/** A hash of the model and the budget. A failed call is retried at once when either changes. */
export function modelSettingsHash(model: string | undefined, { budget }: Policy): string {
  return digest([model, budget]).slice(0, 16);
}
