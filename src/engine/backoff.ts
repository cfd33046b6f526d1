import type { ModelFailure } from "../domain/review.ts";
import type { Policy } from "../policy/schema.ts";
import { digest } from "../text/digest.ts";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

type Schedule = { first: number; longest: number };

/** When to try again after `attempts` failures in a row, the last of them at `failedAt`. */
export function retryAt(failedAt: string, attempts: number, { first, longest }: Schedule, atLeast = 0): Date {
  const delay = Math.max(Math.min(first * 2 ** (attempts - 1), longest), Math.min(atLeast, DAY));
  return new Date(Date.parse(failedAt) + delay);
}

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

/** What a call is made with. When that changes, a failure is tried again at once. */
export function modelSettingsHash(model: string | undefined, { budget }: Policy): string {
  return digest([model, budget]).slice(0, 16);
}
