import { DAY } from "../../engine/backoff.ts";
import { groupBy } from "../../text/group-by.ts";
import { eventsIn } from "./figures.ts";
import { findingFigures } from "./findings.ts";
import { dayAt, type Period, within } from "./period.ts";
import type { CountedPull } from "./records.ts";

const MOST_STEPS = 60;
const FEWEST_DAYS = 14;

export type Series = ReturnType<typeof seriesOf>;

/** The period's figures in steps of a day, or of whole weeks. An open end reaches as far as there is anything to show. */
export function seriesOf(pulls: CountedPull[], period: Period, now: Date) {
  const { reviewed, merged } = eventsIn(pulls, period);
  const isIn = within(period);
  const takenAt = ({ reviewedAt, openedAt }: CountedPull) => reviewedAt ?? openedAt;
  const taken = pulls.filter((pull) => pull.findings.length > 0 && isIn(takenAt(pull)));
  const dayOf = (at: string) => Math.floor(Date.parse(at) / DAY);
  const all = [
    ...reviewed.map(takenAt),
    ...taken.map(takenAt),
    ...merged.flatMap(({ ending }) => ending?.at ?? []),
  ]
    .map(dayOf)
    .filter(Number.isFinite);
  const today = dayOf(now.toISOString());
  const last = period.until ? dayOf(period.until) : all.reduce((one, other) => Math.max(one, other), today);
  const first = period.since
    ? dayOf(period.since)
    : all.reduce((one, other) => Math.min(one, other), last - FEWEST_DAYS + 1);
  const length = Math.max(last - first + 1, 1);
  const days = length <= MOST_STEPS ? 1 : 7 * Math.ceil(length / 7 / MOST_STEPS);
  const inSteps = (some: CountedPull[], timeOf: (pull: CountedPull) => string | undefined) =>
    groupBy(some, (pull) => String(Math.floor((dayOf(timeOf(pull) ?? "") - first) / days)));
  const reviews = inSteps(reviewed, takenAt);
  const merges = inSteps(merged, ({ ending }) => ending?.at);
  const raised = inSteps(taken, takenAt);
  const steps = Array.from({ length: Math.ceil(length / days) }, (_, index) => {
    const landed = merges.get(String(index)) ?? [];
    const byReeve = landed.filter(({ ending }) => ending?.by === "reeve").length;
    const findings = (raised.get(String(index)) ?? []).flatMap((pull) => pull.findings);
    const { fixed, dismissed, ignored } = findingFigures(findings).findings;
    return {
      day: dayAt((first + index * days) * DAY),
      reviewed: reviews.get(String(index))?.length ?? 0,
      byReeve,
      byOthers: landed.length - byReeve,
      fixed,
      dismissed,
      ignored,
    };
  });
  return { days, steps };
}
