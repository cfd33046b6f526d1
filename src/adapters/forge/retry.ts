import { setTimeout as sleep } from "node:timers/promises";
import { ServiceError } from "../../domain/errors.ts";

const PAUSES_MS = [300, 1200];
/** A longer rate limit is the scheduler's to wait out, which frees the worker. */
const LONGEST_WAIT_MS = 15_000;
/** For a rate limit that does not say when it ends. */
export const UNSTATED_WAIT_MS = 60_000;

type Options<T> = {
  isRead: boolean;
  /** For a client that takes an error's status as an answer. */
  faultIn?(answer: T): unknown;
};

/** Sends a request up to three times, so that a blip does not fail a whole job. */
export async function withRetries<T>(send: () => Promise<T>, { isRead, faultIn }: Options<T>): Promise<T> {
  for (const pause of PAUSES_MS) {
    const attempt = send();
    const fault = await attempt.then(
      (answer) => faultIn?.(answer),
      (error: unknown) => error,
    );
    if (!isWorthRetrying(fault, isRead)) return attempt;
    await sleep(fault.retryAfterMs ?? pause);
  }
  return send();
}

function isWorthRetrying(fault: unknown, isRead: boolean): fault is ServiceError {
  if (!(fault instanceof ServiceError) || !fault.transient) return false;
  // A request that met a rate limit was not carried out, so even a write may be sent again.
  if (fault.retryAfterMs !== undefined) return fault.retryAfterMs <= LONGEST_WAIT_MS;
  return isRead && !(fault.cause instanceof Error && fault.cause.name === "TimeoutError");
}
