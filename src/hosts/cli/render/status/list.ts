import type { Paint } from "../../../../app/output.ts";
import { MOVE_WORDS, oneLine, type Shown } from "../../../../app/views/status/shown.ts";
import { signAt } from "../../../../domain/pull-sign.ts";

/** One row for each pull request, in the order given. */
export function listText(reports: Shown[], paint: Paint): string[] {
  const rows = reports.map(({ priority, pull, move, blockers }) => [
    priority,
    `${signAt(pull.url)}${pull.number}`,
    move === "author" && pull.author
      ? `${MOVE_WORDS.author} (${oneLine(pull.author, 40)})`
      : MOVE_WORDS[move],
    [...new Set(blockers.map(({ kind }) => kind))].join(", ") || "nothing",
    oneLine(pull.title ?? "", 80),
  ]);
  const heading = ["PRIORITY", "PR", "WHOSE MOVE", "BLOCKED BY", "TITLE"];
  const widths = heading.map(({ length }, column) =>
    rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), length),
  );
  const line = (row: string[]) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd();
  return [paint(line(heading), "bold"), ...rows.map((row) => paint(line(row)))];
}
