import type { Check } from "../../domain/pull.ts";

/** Attempts with one key are the same check, and the highest `order` is the newest. */
export type Attempt = { key: string; order: number; check: Check };

/** Of two attempts of equal order, the one listed later is the newer. */
export function newestAttempts(attempts: Attempt[]): Check[] {
  const newest = new Map<string, Attempt>();
  for (const attempt of attempts) {
    if (attempt.order >= (newest.get(attempt.key)?.order ?? 0)) newest.set(attempt.key, attempt);
  }
  return [...newest.values()].map(({ check }) => check);
}
