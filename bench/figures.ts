const DIGITS = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});

const COMPARISONS = {
  "at most": (value: number, limit: number) => value <= limit,
  under: (value: number, limit: number) => value < limit,
  over: (value: number, limit: number) => value > limit,
};

export type Figure = {
  name: string;
  value: number;
  /** Of the value and of its baseline. */
  unit?: string;
  /** Measured in the same run. */
  baseline?: [name: string, value: number];
  target?: [of: "value" | "ratio", is: keyof typeof COMPARISONS, limit: number];
  /** Its miss is printed and documented, and does not fail the run. */
  isKnownMiss?: boolean;
};

/** It throws if the program gave a wrong result, since a figure for one means nothing. */
export type Bench = () => AsyncIterable<Figure>;

export const HEADING = "| Bench | Figure | Result | Baseline | Ratio | Target |\n|---|---|---|---|---|---|";

const ratioOf = ({ value, baseline }: Figure) => value / (baseline?.[1] ?? Number.NaN);

export function isMissed(figure: Figure): boolean {
  if (!figure.target) return false;
  const [of, is, limit] = figure.target;
  return !COMPARISONS[is](of === "ratio" ? ratioOf(figure) : figure.value, limit);
}

/** A row of a Markdown table. */
export function rowOf(bench: string, figure: Figure): string {
  const { name, value, unit = "", baseline, target } = figure;
  const amount = (one: number) => (unit === "$" ? `$${DIGITS.format(one)}` : `${DIGITS.format(one)} ${unit}`);
  const times = (one: number) => `${DIGITS.format(one)}×`;
  const limit = target && `${target[1]} ${(target[0] === "ratio" ? times : amount)(target[2])}`.trim();
  const cells = [
    bench,
    name,
    amount(value),
    baseline && `${baseline[0]}: ${amount(baseline[1])}`,
    baseline && times(ratioOf(figure)),
    isMissed(figure) ? `**MISSED**${figure.isKnownMiss ? " (known)" : ""}: ${limit}` : limit,
  ];
  return `| ${cells.map((cell = "") => cell.trim().replaceAll("|", "\\|")).join(" | ")} |`;
}

export function median(values: number[]): number {
  return values.toSorted((one, other) => one - other)[values.length >> 1] ?? Number.NaN;
}
