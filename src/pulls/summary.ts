import { z } from "zod";
import { StoredUsage } from "../domain/review.ts";
import { groupBy } from "../text/group-by.ts";
import { FindingCount } from "./findings/count.ts";
import { finalFates } from "./findings/fates.ts";
import { withFindings } from "./findings/history.ts";
import { Milestones } from "./milestones-schema.ts";
import type { PullRecord } from "./record.ts";

/** All that the figures need of one pull request, for any period. What is absent is not known, or has not happened. */
export const PullSummary = Milestones.partial({ held: true }).extend({
  state: z.enum(["open", "closed", "merged"]),
  openedAt: z.string(),
  findings: z.array(FindingCount),
  /** It had findings whose fate was not kept. */
  lacksFindings: z.literal(true).optional(),
  usage: StoredUsage,
});
export type PullSummary = z.infer<typeof PullSummary>;

type Summed = Pick<
  PullRecord,
  "overview" | "milestones" | "findings" | "decided" | "reviews" | "usage" | "totals"
>;

/** Undefined until Reeve has finished a look at it. */
export function pullSummaryOf(record: Summed): PullSummary | undefined {
  const { overview, milestones, findings: history, decided, usage, totals } = record;
  if (!overview) return undefined;
  const lacksFindings =
    totals?.lacksFindings ?? (history ? history.isPartial || history.unlisted : decided?.findings.length);
  return {
    state: overview.state,
    openedAt: overview.createdAt,
    ...(milestones ?? { reviewedAt: firstReviewIn(record) }),
    findings: totals?.findings ?? countsOf(record),
    ...(lacksFindings && { lacksFindings: true }),
    usage,
  };
}

/** When the oldest review that the record still holds was finished. */
export function firstReviewIn({
  reviews,
  totals,
}: Pick<PullRecord, "reviews" | "totals">): string | undefined {
  return (
    totals?.reviewedAt ?? reviews.find(({ review }) => review.failure === null || review.hasObjected)?.at
  );
}

function countsOf(record: Summed): FindingCount[] {
  const fated = withFindings(finalFates(record) ?? [], record.decided);
  const kinds = fated.map(({ source, severity, fate, isUnseen, finding }) => ({
    source,
    severity,
    fate,
    ...(finding?.needsPerson && { needsPerson: finding.needsPerson }),
    ...(isUnseen && { isUnseen }),
  }));
  return [...groupBy(kinds, (kind) => JSON.stringify(kind)).values()].flatMap((alike) =>
    alike.slice(0, 1).map((kind) => ({ ...kind, count: alike.length })),
  );
}
