import type { DiffLine, Hunk } from "../../domain/diff.ts";

/** Lines of the new file, inclusive. */
export type LineRange = { first: number; last: number };

/** A line of the whole file's diff, and the hunk that it came from, if any. */
export type Row = { line: DiffLine; hunk?: Hunk };

/** A longer line is data or minified code, which costs much and explains little. */
const LONGEST_CONTEXT_LINE = 400;

/** The hunks with every unchanged line around them. Undefined unless they are the diff of this very file. */
export function wholeDiff(hunks: Hunk[], fileLines: string[]): Row[] | undefined {
  const rows: Row[] = [];
  let [oldLine, newLine] = [1, 1];
  const fill = (count: number) => {
    for (const text of fileLines.slice(newLine - 1, newLine - 1 + Math.max(count, 0))) {
      rows.push({ line: { kind: "context", text, oldLine: oldLine++, newLine: newLine++ } });
    }
  };
  for (const hunk of hunks) {
    // The lines' own numbers are used: for an empty side, a header names the line before.
    const [first] = hunk.lines;
    if (first) fill(first.kind === "added" ? first.newLine - newLine : first.oldLine - oldLine);
    for (const line of hunk.lines) {
      if (line.kind !== "added" && line.oldLine !== oldLine++) return undefined;
      if (line.kind !== "removed" && (line.newLine !== newLine++ || !isIn(fileLines, line))) return undefined;
      rows.push({ line, hunk });
    }
  }
  fill(fileLines.length);
  return rows;
}

/** A diff keeps the byte order mark that decoding the file drops. */
function isIn(fileLines: string[], { text, newLine }: { text: string; newLine: number }): boolean {
  return fileLines[newLine - 1] === (newLine === 1 ? text.replace(/^\uFEFF/, "") : text);
}

/** Where each run of changed lines starts and ends in the new file. A bare removal counts as the line above. */
export function changedPlaces(rows: Row[]): number[] {
  const places = new Set<number>();
  let lineAbove = 1;
  rows.forEach(({ line }, index) => {
    const [previous, next] = [rows[index - 1]?.line.kind, rows[index + 1]?.line.kind];
    if (line.kind !== "removed") lineAbove = line.newLine;
    const edgesAddition = line.kind === "added" && (previous !== "added" || next !== "added");
    const endsRemoval = line.kind === "removed" && next !== "removed" && next !== "added";
    if (edgesAddition || endsRemoval) places.add(lineAbove);
  });
  return [...places];
}

/** Cuts the whole diff down to its own hunks and the wanted lines. What touches becomes one hunk. */
export function hunksShowing(rows: Row[], ranges: LineRange[]): Hunk[] {
  const wanted = new Set<number>();
  for (const { first, last } of ranges) for (let line = first; line <= last; line++) wanted.add(line);
  const isWanted = (line: DiffLine) =>
    line.kind === "context" && wanted.has(line.newLine) && line.text.length <= LONGEST_CONTEXT_LINE;

  const hunks: Hunk[] = [];
  let open: Hunk | undefined;
  let [oldStart, newStart] = [1, 1];
  for (const { line, hunk } of rows) {
    if (hunk || isWanted(line)) {
      if (!open) {
        open = { oldStart, newStart, heading: "", lines: [] };
        hunks.push(open);
      }
      open.lines.push(line);
    } else open = undefined;
    if (line.kind !== "added") oldStart++;
    if (line.kind !== "removed") newStart++;
  }
  const origins = new Map(rows.map(({ line, hunk }) => [line, hunk]));
  return hunks.map((hunk) => ({ ...hunk, heading: headingOf(hunk, origins) }));
}

/** A heading names a line above its hunk, so it goes once that line is shown. */
function headingOf({ lines }: Hunk, origins: Map<DiffLine, Hunk | undefined>): string {
  const above: string[] = [];
  for (const line of lines) {
    const heading = origins.get(line)?.heading;
    if (heading !== undefined) return above.some((text) => text.startsWith(heading)) ? "" : heading;
    above.push(line.text);
  }
  return "";
}
