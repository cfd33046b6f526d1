import type { Change } from "../../domain/change.ts";
import type { FileChange } from "../../domain/diff.ts";
import { decodeText } from "../../text/decode.ts";
import type { Hit, LineHit } from "./rule.ts";

/** Consecutive lines of a file, the first of which has the number `start`. */
export type Excerpt = { start: number; lines: string[] };

/** What can be seen of a file before and after a change: all of it, or the excerpts that the hunks show. */
type Sides = { before: Excerpt[]; after: Excerpt[]; whole: boolean };

/** Something that a rule objects to. Two with the same key are the same thing, wherever they stand. */
export type Sighting = { key: string; line: number; message: string };

/** Whether a path is of the kind that a rule reads. */
type Kind = (path: string) => boolean;

export function survivors(files: FileChange[], isKind: Kind): FileChange[] {
  return files.filter((file) => file.status !== "deleted" && isKind(file.path));
}

/**
 * A copy, or a file renamed from a name that no tool reads, takes effect for the first time: all of it is
 * new.
 */
function isNew(file: FileChange, isKind: Kind): boolean {
  return file.status === "added" || file.status === "copied" || !isKind(file.oldPath ?? file.path);
}

function showsLines(file: FileChange): boolean {
  return file.kind !== "binary" && file.withheld === undefined;
}

/** The hunks' own view, which costs no read. */
function hunkSides(file: FileChange): Sides {
  const side = (start: "oldStart" | "newStart", without: "added" | "removed") =>
    file.hunks.map((hunk) => ({
      start: Math.max(hunk[start], 1),
      lines: hunk.lines.filter((line) => line.kind !== without).map((line) => withoutMark(line.text)),
    }));
  return {
    before: side("oldStart", "added"),
    after: side("newStart", "removed"),
    whole: file.status === "added",
  };
}

/** Whole files where they are to be had, and the hunks otherwise. */
export async function wholeSides(file: FileChange, change: Change, isKind: Kind): Promise<Sides> {
  if (file.status === "added" && showsLines(file)) return hunkSides(file);
  const after = await change.readAfter(file.path);
  if (isNew(file, isKind)) {
    return after
      ? { before: [], after: [excerptOf(after)], whole: true }
      : { ...hunkSides(file), before: [] };
  }
  const before = after && (await change.readBefore(file.oldPath ?? file.path));
  if (!before || !after) return hunkSides(file);
  return { before: [excerptOf(before)], after: [excerptOf(after)], whole: true };
}

/** For formats in which a line speaks for itself: reads only when the hunks do not show what is new. */
export async function lineSides(file: FileChange, change: Change, isKind: Kind): Promise<Sides> {
  return showsLines(file) && !isNew(file, isKind) ? hunkSides(file) : wholeSides(file, change, isKind);
}

function excerptOf(bytes: Uint8Array): Excerpt {
  return { start: 1, lines: decodeText(bytes).split(/\r?\n/) };
}

const withoutMark = (text: string) => (text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);

export function numbered({ start, lines }: Excerpt): { text: string; line: number }[] {
  return lines.map((text, index) => ({ text, line: start + index }));
}

/** Those of `after` that `before` lacks, so that what only moved is not reported and a second copy is. */
export function introduced<T extends { key: string }>(before: T[], after: T[]): T[] {
  const unmatched = new Map<string, number>();
  for (const { key } of before) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  return after.filter(({ key }) => {
    const left = unmatched.get(key) ?? 0;
    unmatched.set(key, left - 1);
    return left <= 0;
  });
}

/** One file at a time, so that a large change does not flood the forge with reads. */
export async function eachFile(
  files: FileChange[],
  check: (file: FileChange) => Promise<LineHit[]>,
): Promise<Hit[]> {
  const hits: Hit[][] = [];
  for (const file of files)
    hits.push((await check(file)).map(({ line, message }) => ({ path: file.path, line, message })));
  return hits.flat();
}

/** Whole or not at all: a secret that was cut short could no longer be masked. */
export function quoted(value: string): string {
  return value.length > 200 ? "(too long to quote)" : `\`${value}\``;
}
