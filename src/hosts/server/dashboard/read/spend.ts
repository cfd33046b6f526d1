import { utcDay } from "../../../../budget/caps.ts";
import { type Entry, LEDGERS, Ledger } from "../../../../budget/ledger.ts";
import { type DaySpend, daySpend, type Spend } from "../../../../budget/spend.ts";
import { DAY } from "../../../../engine/backoff.ts";
import type { Records, Repository } from "./records.ts";

/** The last days up to today, oldest first, with the repositories added up. A day with no call is there too. */
export async function recentSpend(records: Records, repositories: Repository[], now: Date, days: number) {
  const all: DaySpend[] = [];
  for (let ago = days - 1; ago >= 0; ago--) {
    const day = utcDay(new Date(now.getTime() - ago * DAY));
    const ledgers: Entry[][] = [];
    for (const { scope } of repositories) {
      const key = `${scope}/${LEDGERS}/${day}`;
      ledgers.push((await records.attempt(key, () => new Ledger(records.store, key).entries())) ?? []);
    }
    all.push(daySpend(day, ledgers.flat()));
  }
  return all;
}

export function totalOf(days: DaySpend[]): Spend {
  const sum = (field: keyof Spend) =>
    days.reduce((total, { review, issue, fix }) => total + review[field] + issue[field] + fix[field], 0);
  return {
    calls: sum("calls"),
    unservedCalls: sum("unservedCalls"),
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    dollars: sum("dollars"),
    unpricedCalls: sum("unpricedCalls"),
  };
}
