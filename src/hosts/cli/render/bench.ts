import type { Colour, Paint } from "../../../app/output.ts";
import type { Comparison, Status } from "../../../benchmarks/compare.ts";
import { cellsOf, HEADINGS, summaryOf, worstFirst } from "../../../benchmarks/report.ts";

const COLOURS: Partial<Record<Status, Colour>> = {
  regressed: "red",
  vanished: "red",
  noisy: "yellow",
  improved: "green",
};
/** A longer cell pushes its own row out, and not every row. */
const WIDEST_COLUMN = 70;

export function renderBench(comparison: Comparison, paint: Paint): string[] {
  const rows = worstFirst(comparison).map((row) => ({
    cells: cellsOf(row).map((cell) => paint(cell).replaceAll("\t", " ")),
    colour: COLOURS[row.status],
  }));
  const widths = HEADINGS.map((heading, column) =>
    rows.reduce(
      (widest, { cells }) => Math.max(widest, Math.min(cells[column]?.length ?? 0, WIDEST_COLUMN)),
      heading.length,
    ),
  );
  const padded = (cell: string, column: number) => {
    if (column === HEADINGS.length - 1) return cell;
    return column === 0 ? cell.padEnd(widths[column] ?? 0) : cell.padStart(widths[column] ?? 0);
  };
  return [
    paint(HEADINGS.map(padded).join("  "), "dim"),
    ...rows.map(({ cells, colour }) => paint(cells.map(padded).join("  "), colour)),
    "",
    paint(summaryOf(comparison), "bold"),
  ];
}
