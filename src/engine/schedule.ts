import { MINUTE, retryAt, SECOND } from "./backoff.ts";

const AFTER_FAILURE = { first: 20 * SECOND, longest: 15 * MINUTE };

type Entry = { fingerprint: string; dueAt: number; failures: number };

/** Which items a poll may pass over. It lives in memory: a new one finds everything due. */
export class Schedule {
  readonly #entries = new Map<number, Entry>();

  isDue(number: number, fingerprint: string, now: Date): boolean {
    const entry = this.#entries.get(number);
    return entry?.fingerprint !== fingerprint || entry.dueAt <= now.getTime();
  }

  /**
   * Forges count in whole seconds, so a comment in the second of the last change alters no listing.
   * An item that has just changed therefore gets one more look.
   */
  settled(number: number, fingerprint: string, lookAgainAt: Date, now: Date): void {
    const hasChanged = this.#entries.get(number)?.fingerprint !== fingerprint;
    const dueAt = hasChanged ? now.getTime() : lookAgainAt.getTime();
    this.#entries.set(number, { fingerprint, dueAt, failures: 0 });
  }

  rest(number: number, fingerprint: string): void {
    this.#entries.set(number, { fingerprint, dueAt: Number.POSITIVE_INFINITY, failures: 0 });
  }

  failed(number: number, fingerprint: string, now: Date): void {
    const failures = (this.#entries.get(number)?.failures ?? 0) + 1;
    const dueAt = retryAt(now.toISOString(), failures, AFTER_FAILURE).getTime();
    this.#entries.set(number, { fingerprint, dueAt, failures });
  }

  /** Forgets the items that are no longer open. */
  keepOnly(numbers: number[]): void {
    const open = new Set(numbers);
    for (const number of this.#entries.keys()) if (!open.has(number)) this.#entries.delete(number);
  }
}
