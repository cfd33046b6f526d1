import type { Check } from "../../domain/pull.ts";

/** Attempts with one key are the same check, and the highest `order` is the newest. */
export type Attempt = { key: string; order: number; check: Check };

/**
 * Of two attempts of equal order, the one listed later is the newer. A skipped one replaces none that ran:
 * it may be another job of the same name, or a run for an event that the job ignores.
 */
export function newestAttempts<T extends Attempt>(attempts: T[]): T[] {
  const hasRun = ({ check }: Attempt) => Number(check.detail !== "skipped");
  const newest = new Map<string, T>();
  for (const attempt of attempts) {
    const rival = newest.get(attempt.key);
    if (!rival || (hasRun(attempt) - hasRun(rival) || (attempt.order >= rival.order ? 1 : -1)) > 0)
      newest.set(attempt.key, attempt);
  }
  return [...newest.values()];
}
