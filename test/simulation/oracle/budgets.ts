import type { World } from "../world/world.ts";
import type { Evidence } from "./evidence.ts";

/** Judges the newest bill by what the provider has charged, whether or not Reeve heard of it. */
export function judgeBill(
  { journal, settings: { budget } }: World,
  { bills }: Evidence,
  dollarsPerReview: number,
): void {
  const { day, payer } = bills[bills.length - 1];
  const today = bills.filter((bill) => bill.day === day);
  const own = today.filter((bill) => bill.payer === payer);
  const dollarsOf = (some: typeof bills) => some.reduce((sum, { dollars }) => sum + dollars, 0);
  const spent: typeof budget = {
    callsPerDay: today.length,
    callsPerAuthorPerDay: own.length,
    callsPerStrangerPerDay: own.filter((bill) => bill.item.kind === "issue").length,
    dollarsPerDay: dollarsOf(today),
    dollarsPerAuthorPerDay: dollarsOf(own),
    dollarsPerReview,
  };
  for (const [cap, total] of Object.entries(spent)) {
    journal.require(
      total <= budget[cap],
      "no budget is passed",
      `${cap} is ${budget[cap]}, and ${total} is spent`,
    );
    if (cap.startsWith("calls") ? total === budget[cap] : total > budget[cap] / 2)
      journal.count(`budget: ${cap.startsWith("calls") ? "calls used up" : "dollars half spent"}`);
  }
}
