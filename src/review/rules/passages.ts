import type { Hunk } from "../../domain/diff.ts";
import type { RuleInput } from "./rule.ts";

type PassageLine = { text: string; number: number; added: boolean };

/** Consecutive lines as they read after the change: a hunk, or with an empty path the title or description. */
export type Passage = { path: string; place: string; lines: PassageLine[] };

/** Every passage that has something new in it. */
export function passages({ change, files }: RuleInput): Passage[] {
  return [
    written("The title", change.title),
    written("The description", change.description ?? ""),
    ...files.flatMap(({ path, hunks }) =>
      hunks.map((hunk) => ({ path, place: "This line", lines: linesAfter(hunk) })),
    ),
  ].filter(({ lines }) => lines.some((line) => line.added && line.text !== ""));
}

/** Joins lines with line feeds, and finds the first added line in any range of the result. */
export function joinLines(lines: PassageLine[]) {
  const starts: number[] = [];
  let length = 0;
  for (const { text } of lines) {
    starts.push(length);
    length += text.length + 1;
  }
  return {
    text: lines.map(({ text }) => text).join("\n"),
    firstAdded: (start: number, end: number): PassageLine | undefined =>
      lines
        .slice(lastAtOrBefore(starts, start), lastAtOrBefore(starts, end - 1) + 1)
        .find(({ added }) => added),
  };
}

function lastAtOrBefore(ascending: number[], value: number): number {
  let [low, high] = [0, ascending.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((ascending[middle] ?? 0) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

function written(place: string, text: string): Passage {
  const lines = text.split(/\r?\n/).map((line, index) => ({ text: line, number: index + 1, added: true }));
  return { path: "", place, lines };
}

export function linesAfter({ lines }: Hunk): PassageLine[] {
  return lines
    .filter((line) => line.kind !== "removed")
    .map(({ text, newLine, kind }) => ({ text, number: newLine, added: kind === "added" }));
}
