import { type Career, DAY_MS, type Outcome } from "../src/trust/career.ts";

/** Pull requests at even intervals over some days, from `start`. */
export function series(start: number, pulls: number, days: number, kind: Partial<Outcome> = {}): Career {
  const entries = Array.from(
    { length: pulls },
    (_, index): Outcome => ({
      number: index + 1,
      at: new Date(start + (index * days * DAY_MS) / pulls).toISOString(),
      result: "merged",
      category: "bugfix",
      lines: 60,
      isSensitive: false,
      source: "live",
      ...kind,
    }),
  );
  return { entries, references: [] };
}

/** Called a bug fix, which is the most that its author could claim. */
const TYPO = { category: "bugfix", lines: 2 } as const;

/** The careers that the docs plot and the tests pin. */
export const CAREERS = {
  "30 typo fixes in a week": (start: number) => series(start, 30, 7, TYPO),
  "200 typo fixes in a year": (start: number) => series(start, 200, 365, TYPO),
  "Two 60-line fixes a week for six months": (start: number) => series(start, 52, 182),
  "30 changes of 2,000 lines in a week": (start: number) => series(start, 30, 7, { lines: 2_000 }),
  "One fix, merged after any amount of feedback": (start: number) => series(start, 1, 1),
  "Three spam pull requests": (start: number) =>
    series(start, 3, 3, { result: "rejected", category: "other" }),
};
