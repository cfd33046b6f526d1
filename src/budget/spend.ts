import { dollarsOf, type Entry } from "./ledger.ts";

export type Spend = {
  /** Those that a provider served, or may have. */
  calls: number;
  /** Those that failed before any work was done, and cost nothing. `explain` counts both kinds. */
  unservedCalls: number;
  inputTokens: number;
  outputTokens: number;
  /** A call whose cost was never learnt counts at its estimate. */
  dollars: number;
  /** Calls that `dollars` leaves out, since their model has no known price. */
  unpricedCalls: number;
};

/** `day` is a UTC date, as in 2026-01-31. */
export type DaySpend = { day: string } & Record<Entry["purpose"], Spend>;

export function daySpend(day: string, entries: Entry[]): DaySpend {
  const on = (purpose: Entry["purpose"]) => spendOn(purpose, entries);
  return { day, review: on("review"), issue: on("issue"), fix: on("fix") };
}

const callsOf = (entries: Entry[]) => entries.reduce((sum, { calls = 1 }) => sum + calls, 0);

function spendOn(purpose: Entry["purpose"], entries: Entry[]): Spend {
  const all = entries.filter((entry) => entry.purpose === purpose);
  const served = all.filter(({ state }) => state !== "unserved");
  return {
    calls: callsOf(served),
    unservedCalls: callsOf(all) - callsOf(served),
    inputTokens: served.reduce((sum, entry) => sum + entry.inputTokens, 0),
    outputTokens: served.reduce((sum, entry) => sum + entry.outputTokens, 0),
    dollars: dollarsOf(served),
    unpricedCalls: callsOf(served.filter(({ dollars }) => dollars === null)),
  };
}
