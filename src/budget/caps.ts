import type { Price } from "../adapters/model/port.ts";
import type { ModelFailure } from "../domain/review.ts";
import { DAY } from "../engine/backoff.ts";
import type { Policy } from "../policy/schema.ts";
import { count } from "../text/words.ts";
import type { Bounded } from "./estimate.ts";
import { cappedDollarsOf, type Entry } from "./ledger.ts";

export type Caps = Policy["budget"];
type DailyCap = Exclude<keyof Caps, "dollarsPerReview">;

/** The first daily cap that the call would go over. */
export function capInTheWay(
  caps: Caps,
  day: Entry[],
  call: Entry,
  isStranger: boolean,
): DailyCap | undefined {
  const own = day.filter(({ author, state }) => author === call.author && state !== "unserved");
  const onIssues = own.filter(({ purpose }) => purpose === "issue");
  const dollars = cappedDollarsOf([call]);
  const withCall = (entries: Entry[]) => (dollars === 0 ? 0 : cappedDollarsOf(entries) + dollars);
  const totals: [DailyCap, number][] = [
    ["callsPerDay", day.length + 1],
    ["dollarsPerDay", withCall(day)],
    ["callsPerAuthorPerDay", own.length + 1],
    ["dollarsPerAuthorPerDay", withCall(own)],
    ["callsPerStrangerPerDay", isStranger && call.purpose === "issue" ? onIssues.length + 1 : 0],
  ];
  return totals.find(([cap, total]) => total > caps[cap])?.[0];
}

export type SharedCaps = Pick<Caps, "callsPerDay" | "dollarsPerDay">;

/** The cap on everyone's calls that leaves no room for even the cheapest of the day's. */
export function spentCap(caps: SharedCaps, day: Entry[]): keyof SharedCaps | undefined {
  if (day.length >= caps.callsPerDay) return "callsPerDay";
  // What is only reserved may be given back.
  const paid = day.filter(({ state }) => state === "settled");
  const costs = paid.map((entry) => cappedDollarsOf([entry])).filter((cost) => cost > 0);
  const left = caps.dollarsPerDay - cappedDollarsOf(paid);
  return costs.length > 0 && costs.every((cost) => cost > left) ? "dollarsPerDay" : undefined;
}

export function utcDay(time: Date): string {
  return time.toISOString().slice(0, "YYYY-MM-DD".length);
}

export function spentForToday(caps: Caps, cap: DailyCap, call: Bounded, now: Date): ModelFailure {
  const tomorrow = new Date(Date.parse(utcDay(now)) + DAY);
  const spent = cap.startsWith("dollars")
    ? tooLittleLeft(nameOf(caps, cap), call)
    : `\`budget.${cap}\` (${count(caps[cap], "model call")}) is used up.`;
  const message = `${spent} It starts afresh at 00:00 UTC on ${utcDay(tomorrow)}.`;
  return {
    kind: "budget",
    message: cap.startsWith("dollars") ? withPriceNote(message, call.price) : message,
    transient: true,
    retryAfterMs: tomorrow.getTime() - now.getTime(),
  };
}

export function spentForReview(
  caps: Caps,
  call: Bounded,
  name = nameOf(caps, "dollarsPerReview"),
): ModelFailure {
  const message = withPriceNote(`${tooLittleLeft(name, call)} Raise it in the policy to go on.`, call.price);
  return { kind: "budget", message, transient: false };
}

export const withPriceNote = (message: string, { assumed }: Price) =>
  assumed ? `${message} ${assumed}` : message;

export const nameOf = (caps: Caps, cap: keyof Caps) => `\`budget.${cap}\` ($${caps[cap]})`;

function tooLittleLeft(name: string, { estimate }: Bounded): string {
  const cents = Math.ceil(estimate * 100);
  return `${name} has too little left for a model call that may cost $${(cents / 100).toFixed(2)}.`;
}
