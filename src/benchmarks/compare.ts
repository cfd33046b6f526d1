import { UsageError } from "../domain/errors.ts";
import { type Measurement, quoted, type Results } from "./results.ts";

/** `noisy` is beyond the threshold, in either direction, but within the noise. */
export type Status = "regressed" | "vanished" | "noisy" | "improved" | "new" | "unchanged";

/** `base`, `head` and `noise` are all in `unit`. */
export type Row = {
  name: string;
  status: Status;
  unit: string;
  /** Null only for one that has vanished, in a unit that does not say. */
  better: "lower" | "higher" | null;
  base: number | null;
  head: number | null;
  noise: number | null;
  /** Null where a side is missing, or the base is zero and the head is not. */
  changePercent: number | null;
};

export type Comparison = { passed: boolean; thresholdPercent: number; benchmarks: Row[] };

/** Converting units must not tip a change that is exactly at a limit over it. */
const ROUNDING = 1e-12;

const fails = ({ status }: Row) => status === "regressed" || status === "vanished";

export function compare(base: Results, head: Results, thresholdPercent: number): Comparison {
  const current = new Map(head.measurements.map((one) => [one.name, one]));
  const known = new Set(base.measurements.map(({ name }) => name));
  const kept = base.measurements.map((before): Row => {
    const after = current.get(before.name);
    if (!after) return { ...blankRow(before), status: "vanished", base: before.value };
    checkComparable(before, after, [base.place, head.place]);
    return judge(
      { ...before, unit: { ...before.unit, better: directionOf(after, head.place, before) } },
      after,
      thresholdPercent,
    );
  });
  const added = head.measurements
    .filter(({ name }) => !known.has(name))
    .map(
      (after): Row => ({
        ...blankRow(after),
        better: directionOf(after, head.place),
        status: "new",
        head: after.value,
      }),
    );
  return { passed: !kept.some(fails), thresholdPercent, benchmarks: [...kept, ...added] };
}

function blankRow({ name, unit }: Measurement): Omit<Row, "status"> {
  const better = unit.better ?? null;
  return { name, unit: unit.label, better, base: null, head: null, noise: null, changePercent: null };
}

function checkComparable(
  before: Measurement,
  after: Measurement,
  [basePlace, place]: [string, string],
): void {
  if (before.unit.kind === after.unit.kind) return;
  throw new UsageError({
    place,
    problem: `${quoted(after.name)} is in ${quoted(after.unit.label)}, which cannot be compared with ${quoted(before.unit.label)} in ${basePlace}`,
    cure: "Measure the same thing on both sides.",
  });
}

/** The base's direction wins, so that a change cannot relabel its own regression as a gain. */
function directionOf(after: Measurement, place: string, before?: Measurement): "lower" | "higher" {
  const better = before?.unit.better ?? after.unit.better;
  if (better) return better;
  throw new UsageError({
    place,
    problem: `${quoted(after.name)} is in ${quoted(after.unit.label)}, which does not say whether more is better`,
    cure: 'Add "better": "higher" or "better": "lower" to its entry.',
  });
}

function judge(before: Measurement, after: Measurement, thresholdPercent: number): Row {
  const row = blankRow(before);
  const factor = after.unit.scale / before.unit.scale;
  const [base, head] = [before.value, after.value * factor];
  const noise = Math.hypot(before.noise, after.noise * factor);
  const change = head - base;
  const isBeyond = (limit: number) => Math.abs(change) > limit + Math.abs(base) * ROUNDING;
  const direction = change > 0 === (row.better === "lower") ? "regressed" : "improved";
  const ifLarge = isBeyond(noise) ? direction : "noisy";
  const status = isBeyond((Math.abs(base) * thresholdPercent) / 100) ? ifLarge : "unchanged";
  const percent = change === 0 ? 0 : (change / Math.abs(base)) * 100;
  return { ...row, status, base, head, noise, changePercent: Number.isFinite(percent) ? percent : null };
}
