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
