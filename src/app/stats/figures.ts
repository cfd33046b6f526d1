import { SECOND } from "../../engine/backoff.ts";
import { groupBy } from "../../text/group-by.ts";
import { conversationFigures } from "./conversations.ts";
import { findingFigures } from "./findings.ts";
import { percentiles, ratio, sum, timesOf } from "./measures.ts";
import { isAllTime, type Period, within } from "./period.ts";
import type { Counted, CountedPull } from "./records.ts";

export type Figures = ReturnType<typeof figuresOf>;

/** Pure. The terminal, the JSON and the dashboard all show this. */
export function figuresOf({ pulls, issues, spend }: Counted, period: Period) {
  const isIn = within(period);
  const events = eventsIn(pulls, period);
  const { reviewed, merged, closed, holds } = events;
  const taken = pulls.filter(({ reviewedAt, openedAt }) => isIn(reviewedAt ?? openedAt));
  const { findings, ...untallied } = findingFigures(taken.flatMap((pull) => pull.findings));
  const timed = reviewed.filter(
    ({ held, wasDraft, isOlderThanReeve }) => held && !wasDraft && !isOlderThanReeve,
  );
  const undated = pulls.filter(({ state, ending }) => state !== "open" && !ending);
  return {
    period,
    pulls: {
      reviewed: reviewed.length,
      merged: mergers(merged),
      reverted: mergers(merged.filter(({ isReverted }) => isReverted)),
      mergedUnreviewed: merged.filter(({ reviewedAt }) => !reviewedAt).length,
      closed: closed.length,
      held: new Set(holds.map(({ pull }) => pull)).size,
      heldInShadow: new Set(holds.flatMap(({ pull }) => (pull.isHeldInShadow ? pull : []))).size,
      heldFor: [...groupBy(holds, ({ cause }) => cause)]
        .map(([cause, some]) => ({ cause, count: some.length }))
        .sort((one, other) => other.count - one.count || (one.cause < other.cause ? -1 : 1)),
    },
    findings,
    resolutionRate: findings.resolutionRate,
    timeToFirstReview: timesOf(timed.flatMap((pull) => secondsUntil(pull.reviewedAt, pull))),
    timeToMerge: timesOf(merged.flatMap((pull) => secondsUntil(pull.ending?.at, pull))),
    costPerPull: costsOf(taken),
    ...conversationFigures(issues.filter(({ openedAt }) => isIn(openedAt))),
    spend: spend.filter(({ day }) => isIn(day)),
    leftOut: {
      ...untallied,
      pullsWithoutFates: taken.filter(({ lacksFindings }) => lacksFindings).length,
      untimedReviews: reviewed.length - timed.length,
      undatedEndings: undated.length,
      undatedIssues: isAllTime(period) ? 0 : issues.filter((one) => one.conversation && !one.openedAt).length,
    },
  };
}

/** Each counts on the day on which it happened. */
export function eventsIn(pulls: CountedPull[], period: Period) {
  const isIn = within(period);
  const ended = pulls.filter(({ ending }) => isIn(ending?.at));
  return {
    reviewed: pulls.filter(({ reviewedAt }) => reviewedAt && isIn(reviewedAt)),
    merged: ended.filter(({ state }) => state === "merged"),
    closed: ended.filter(({ state }) => state === "closed"),
    holds: pulls.flatMap((pull) =>
      Object.entries(pull.held ?? {}).flatMap(([cause, at]) => (isIn(at) ? { pull, cause } : [])),
    ),
  };
}

export type Mergers = ReturnType<typeof mergers>;

function mergers(pulls: CountedPull[]) {
  const by = (who: string) => pulls.filter(({ ending }) => (ending?.by ?? "unknown") === who).length;
  return {
    total: pulls.length,
    byReeve: by("reeve"),
    byPeople: by("person"),
    byOtherBots: by("bot"),
    byUnknown: by("unknown"),
  };
}

/** The forge's clock can be a little ahead of Reeve's. */
function secondsUntil(at: string | undefined, { openedAt }: CountedPull): number[] {
  return at ? [Math.max(Math.round((Date.parse(at) - Date.parse(openedAt)) / SECOND), 0)] : [];
}

function costsOf(pulls: CountedPull[]) {
  const each = pulls
    .filter(({ usage }) => usage.calls > 0)
    .map(({ scope, number, usage }) => ({
      scope,
      number,
      calls: usage.calls,
      tokens: usage.inputTokens + usage.outputTokens,
      dollars: usage.costUsd,
    }))
    .sort((a, b) => (b.dollars ?? -1) - (a.dollars ?? -1) || b.tokens - a.tokens || a.number - b.number);
  const priced = each.flatMap(({ dollars }) => dollars ?? []);
  return {
    count: each.length,
    /** The dollars leave these out. */
    unpriced: each.length - priced.length,
    meanDollars: ratio(sum(priced), priced.length),
    medianDollars: percentiles(priced).median,
    medianTokens: percentiles(each.map(({ tokens }) => tokens)).median,
    /** The dearest first. */
    each,
  };
}
