import { inlineText } from "../text/markdown-safe.ts";
import { count } from "../text/words.ts";
import type { Comparison, Row, Status } from "./compare.ts";
import { parseUnit } from "./units.ts";

export const HEADINGS = ["Benchmark", "Base", "Head", "Change", "Noise", "Result"];

/** Worst first: a forge cuts a long table at its end. */
const ORDER: Status[] = ["regressed", "vanished", "noisy", "improved", "new", "unchanged"];
const LONGEST_CELL = 300;
const TIME_LABELS = ["s", "ms", "µs", "ns"];

export function worstFirst({ benchmarks }: Comparison): Row[] {
  return ORDER.flatMap((status) => benchmarks.filter((row) => row.status === status));
}

/** Holds no name, so that it is safe anywhere and fits a commit status. */
export function summaryOf({ passed, benchmarks, thresholdPercent }: Comparison): string {
  const tallies = ORDER.flatMap((status) => {
    const amount = benchmarks.filter((row) => row.status === status).length;
    return amount > 0 ? `${amount} ${status}` : [];
  });
  const total = count(benchmarks.length, "benchmark");
  return `${passed ? "Passed" : "Failed"} at a threshold of ${thresholdPercent}%. ${total}: ${tallies.join(", ")}.`;
}

/** Raw text, under `HEADINGS`. */
export function cellsOf(row: Row): string[] {
  const { label, factor } = readableUnit(row);
  const amount = (value: number | null, maximumSignificantDigits = 4) =>
    value === null
      ? "-"
      : `${(value * factor).toLocaleString("en", { maximumSignificantDigits })} ${label}`.trim();
  const noise = row.noise ? `±${amount(row.noise, 2)}` : "-";
  return [row.name, amount(row.base), amount(row.head), changeOf(row), noise, resultOf(row)];
}

/** A guess about the direction is shown wherever it decided the result. */
function resultOf({ status, unit, better }: Row): string {
  const isGuessed = !parseUnit(unit).better && (status === "improved" || status === "regressed");
  return isGuessed ? `${status} (${better} is better)` : status;
}

function changeOf({ changePercent, base, head }: Row): string {
  if (changePercent === null) return base === 0 && head !== null ? "from zero" : "-";
  return `${changePercent > 0 ? "+" : ""}${changePercent.toFixed(1)}%`;
}

/** Tools report every time in one unit, which makes 0.00015 ms of 150 ns. */
function readableUnit({ unit, base, head }: Row): { label: string; factor: number } {
  const smaller = TIME_LABELS.includes(unit) ? TIME_LABELS.slice(TIME_LABELS.indexOf(unit)) : [];
  const choices = smaller.map((label, index) => ({ label, factor: 1000 ** index }));
  return choices.find(({ factor }) => (base || head || 0) * factor >= 1) ?? { label: unit, factor: 1 };
}

export function markdownReport(comparison: Comparison): string {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const rows = worstFirst(comparison).map((row) =>
    cellsOf(row).map((cell) => inlineText(cell, LONGEST_CELL)),
  );
  const rule = ["---", "--:", "--:", "--:", "--:", "---"];
  return [summaryOf(comparison), "", line(HEADINGS), line(rule), ...rows.map(line)].join("\n");
}
