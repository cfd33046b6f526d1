// What `reeve store prune` leaves of a pull request. A field that is not named here is kept.
import type { PullRecord } from "./record.ts";
import { pullSummaryOf } from "./summary.ts";

/** The times that its ending is not known to be older than. Undefined: it is open, or its ending is not counted yet. */
export function pullEndingTimes(record: PullRecord): string[] | undefined {
  const { overview, milestones, outcome, pendingMerge, log } = record;
  if (!overview || overview.state === "open" || pendingMerge) return undefined;
  if (overview.state === "merged" && outcome === undefined) return undefined;
  return [milestones?.ending?.at ?? overview.createdAt, ...log.map(({ at }) => at)];
}

export function prunedPull(record: PullRecord): PullRecord {
  const { decided } = record;
  const shorn = {
    ...record,
    log: [],
    posts: undefined,
    proof: undefined,
    decided: decided && { ...decided, dropped: [] },
  };
  // One that is closed can be reopened, so it keeps all that a decision reads.
  if (record.overview?.state !== "merged") return shorn;

  const { findings = [], lacksFindings, reviewedAt } = pullSummaryOf(record) ?? {};
  // Its commands stay, so that none is taken again. Its objections have documents of their own, by commit.
  return {
    ...shorn,
    totals: { findings, lacksFindings, reviewedAt: record.milestones?.reviewedAt ? undefined : reviewedAt },
    decided: decided && { ...decided, findings: [], dropped: [] },
    seen: undefined,
    seenSince: undefined,
    inspection: undefined,
    reviews: [],
    findings: undefined,
    comments: undefined,
    discussion: undefined,
    checkResults: undefined,
    labels: [],
    refusals: {},
    posted: [],
    settled: [],
    attempts: { ...record.attempts, checks: [] },
  };
}
