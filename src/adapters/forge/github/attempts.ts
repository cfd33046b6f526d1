import type { Check } from "../../../domain/pull.ts";
import { afterAttempt } from "../check-attempts.ts";

/** Attempts with one key are the same check, and the highest `order` is the newest. */
export type Attempt = {
  key: string;
  order: number;
  check: Check /** The id of its check suite. */;
  suite?: string;
};

/**
 * Of two attempts of equal order, the one listed later is the newer. A skipped one replaces none that ran:
 * it may be another job of the same name, or a run for an event that the job ignores.
 */
export function newestAttempts<T extends Attempt>(attempts: T[]): T[] {
  const newest = new Map<string, T>();
  for (const attempt of attempts.toSorted((one, other) =>
    one.order === other.order ? 0 : one.order - other.order,
  )) {
    const older = newest.get(attempt.key);
    if (attempt.check.detail !== "skipped" || !older)
      newest.set(attempt.key, { ...attempt, check: afterAttempt(attempt.check, older?.check) });
    else if (older.check.state === "failed" && older.suite !== attempt.suite)
      newest.set(attempt.key, { ...older, check: { ...older.check, wasSkippedSince: true } });
  }
  return [...newest.values()];
}
