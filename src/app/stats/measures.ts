export const ratio = (part: number, whole: number) => (whole === 0 ? null : part / whole);

export const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);

/** By nearest rank, so each is a value that was measured. Null when there is none. */
export function percentiles(values: number[]) {
  const sorted = values.toSorted((one, other) => one - other);
  const at = (fraction: number) => sorted[Math.ceil(sorted.length * fraction) - 1] ?? null;
  return { median: at(0.5), p90: at(0.9) };
}

export type Times = ReturnType<typeof timesOf>;

export function timesOf(seconds: number[]) {
  const { median, p90 } = percentiles(seconds);
  return { count: seconds.length, medianSeconds: median, p90Seconds: p90 };
}
