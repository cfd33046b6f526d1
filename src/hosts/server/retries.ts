import { HOUR, retryAt } from "../../engine/backoff.ts";

/** Longer than any delay. A job that has not come back by then was finished by another replica. */
const FORGOTTEN_AFTER = HOUR;

/** How often in a row each job has had to be tried again. */
export class Retries {
  readonly #counts = new Map<string, { count: number; at: number }>();

  /** Counts one more, and gives the wait before it. */
  nextDelayMs(key: string, delays: { first: number; longest: number }, now: Date): number {
    const count = (this.#counts.get(key)?.count ?? 0) + 1;
    this.#counts.set(key, { count, at: now.getTime() });
    return retryAt(now.toISOString(), count, delays).getTime() - now.getTime();
  }

  clear(key: string): void {
    this.#counts.delete(key);
  }

  forgetOld(now: Date): void {
    for (const [key, { at }] of this.#counts) if (now.getTime() - at > FORGOTTEN_AFTER) this.clear(key);
  }
}
