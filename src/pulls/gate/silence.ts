import type { Check } from "../../domain/pull.ts";
import { type CheckFacts, headChecks, timeOf } from "./ci.ts";
import type { GateFacts } from "./facts.ts";

/** How long a check may take to start. One that merged pull requests went without is likely filtered by path. */
export const MINUTES = { usual: 30, optional: 10 };

export const lastReportOf = (checks: Check[]) =>
  checks.reduce((last, { updatedAt }) => Math.max(last, timeOf(updatedAt)), 0);

const lastReport = (facts: CheckFacts) => lastReportOf(headChecks(facts));

/** When CI will have been silent on this head for so long. Undefined once it has. */
export function silentAt(facts: GateFacts, minutes: number): string | undefined {
  const end = new Date(Math.max(lastReport(facts), facts.seenSince.getTime()) + minutes * 60_000);
  return end > facts.now ? end.toISOString() : undefined;
}

/**
 * Whether a maintainer does without what has not run. An approval from before CI had reported does so only
 * once nothing more is to come. One that carried over an update did so on the head that it was given for.
 */
export function isWaived(facts: GateFacts): boolean {
  const { approvedAt, isApprovalCarried } = facts;
  if (approvedAt === undefined) return false;
  return isApprovalCarried || timeOf(approvedAt) >= lastReport(facts) || !silentAt(facts, MINUTES.usual);
}
