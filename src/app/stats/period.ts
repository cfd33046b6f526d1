import { UsageError } from "../../domain/errors.ts";
import { DAY } from "../../engine/backoff.ts";

/** Whole UTC days, as in 2026-01-31, both included. Null leaves that end open. */
export type Period = { since: string | null; until: string | null };
export type PeriodChoice = {
  days?: string | undefined;
  since?: string | undefined;
  until?: string | undefined;
};

const MOST_DAYS = 36_500;

export const dayAt = (time: number) => new Date(time).toISOString().slice(0, 10);

/** `nameOf` says what the user calls each of the choices. */
export function periodOf(choice: PeriodChoice, now: Date, nameOf = (name: string) => name): Period {
  const refuse = (name: keyof PeriodChoice, problem: string, cure: string) =>
    new UsageError({ place: nameOf(name), problem, cure });
  const dayIn = (name: "since" | "until") => {
    const text = choice[name];
    if (text === undefined) return null;
    // Date reads 30 February as a day in March.
    if (/^\d{4}-\d\d-\d\d$/.test(text) && dayAt(Date.parse(text) || 0) === text) return text;
    throw refuse(name, "that is no date", "Give one such as 2026-01-31.");
  };
  const [since, until] = [dayIn("since"), dayIn("until")];
  if (since && until && since > until)
    throw refuse("since", `it is after ${nameOf("until")}`, "Give the earlier day first.");
  if (choice.days === undefined) return { since, until };
  if (since || until) throw refuse("days", "it cannot go with a date", "Give either days or dates.");
  const days = /^\d+$/.test(choice.days) ? Number(choice.days) : 0;
  if (days < 1 || days > MOST_DAYS)
    throw refuse("days", "that is no number of days", `Give a whole number from 1 to ${MOST_DAYS}.`);
  return { since: dayAt(now.getTime() - (days - 1) * DAY), until: dayAt(now.getTime()) };
}

export const isAllTime = ({ since, until }: Period) => since === null && until === null;

/** What has no known time lies in no period but the whole. */
export function within(period: Period): (at: string | undefined) => boolean {
  if (isAllTime(period)) return () => true;
  const from = period.since === null ? Number.NEGATIVE_INFINITY : Date.parse(period.since);
  const before = period.until === null ? Number.POSITIVE_INFINITY : Date.parse(period.until) + DAY;
  return (at = "") => Date.parse(at) >= from && Date.parse(at) < before;
}
