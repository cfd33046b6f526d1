import { type Paint, paragraphs, section } from "../../../app/output.ts";
import { isAllTime } from "../../../app/stats/period.ts";
import type { Stats } from "../../../app/stats/stats.ts";
import {
  conversationLines,
  costLines,
  DATING,
  dearestOf,
  FINDING_HEADS,
  FINDINGS_MEANING,
  findingRows,
  holdsOf,
  type Line,
  leftOutOf,
  periodText,
  pullLines,
} from "../../../app/views/stats.ts";
import { pullRef } from "../../../domain/pull-sign.ts";

const LABEL_WIDTH = 18;

export function statsText(repositories: Stats[], paint: Paint): string[] {
  if (repositories.length === 0) return ["Reeve has not run on any repository with this store."];
  return paragraphs(...repositories.map((one) => repositoryText(one, paint)));
}

function repositoryText(stats: Stats, paint: Paint): string[] {
  const lines = (all: Line[]) => all.map(([label, text]) => paint(label.padEnd(LABEL_WIDTH) + text));
  const notes = (text: string) => text.split(/(?<=\.) /).map((sentence) => paint(sentence, "dim"));
  const rows = findingRows(stats);
  const width = rows.reduce((most, { name }) => Math.max(most, name.length), 0);
  const row = (name: string, cells: string[]) =>
    paint(
      name.padEnd(width) +
        cells.map((cell, index) => cell.padStart((FINDING_HEADS[index]?.length ?? 0) + 3)).join(""),
    );
  const table = [row("", FINDING_HEADS), ...rows.map(({ name, cells }) => row(name, cells))];
  const figures = paragraphs(
    section(paint, "Pull requests", lines(pullLines(stats))),
    section(
      paint,
      "Held, and why",
      holdsOf(stats).map(({ why, amount }) => paint(`${String(amount).padStart(4)}  ${why}`)),
    ),
    section(paint, "Findings", rows.length > 0 ? [...table, ...notes(FINDINGS_MEANING)] : []),
    section(paint, "Issues", lines(conversationLines(stats))),
    section(paint, "Cost", lines(costLines(stats))),
    section(
      paint,
      "Dearest pull requests",
      lines(dearestOf(stats).map(({ number, text }) => [pullRef(number, stats.pullSign), text])),
    ),
  );
  return paragraphs(
    [
      `${paint(stats.repository, "bold")} ${paint(stats.host, "dim")}`,
      `${periodText(stats.period)}.`,
      ...(isAllTime(stats.period) ? [] : notes(DATING)),
    ],
    figures.length > 0 ? figures : ["Nothing to count."],
    section(
      paint,
      "Left out",
      leftOutOf(stats).map((sentence) => paint(sentence)),
    ),
  );
}
