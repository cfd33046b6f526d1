import type { DiffLine, Hunk } from "../../../domain/diff.ts";
import { Cursor } from "./cursor.ts";
import { linesOf } from "./lines.ts";

const HUNK_HEADER = /^@@ -(\d{1,15})(?:,(\d{1,15}))? \+(\d{1,15})(?:,(\d{1,15}))? @@ ?(.*)$/s;
const HUNK_LINE = /^[-+ \\]/;
const MAIL_SIGNATURE = /^-- *$|^-{14}\d\S*--$/;

export const MAKE_AGAIN = "Make the diff again with `git diff`, and pass it unedited.";

/** Reads hunks that have no file header, such as the `patch` field of GitHub's file list. */
export function parseHunks(patch: string, place: string): Hunk[] {
  const cursor = new Cursor(linesOf(patch, place), place);
  const hunks = readHunks(cursor, false);
  cursor.skip(cursor.blanksAhead());
  if (!cursor.done) throw cursor.fault("this line belongs to no hunk", MAKE_AGAIN);
  return hunks;
}

/** Reads one file's hunks. In a mail, a signature may follow them. */
export function readHunks(cursor: Cursor, inMail: boolean): Hunk[] {
  const hunks: Hunk[] = [];
  while (cursor.startsWith("@@", cursor.blanksAhead())) {
    cursor.skip(cursor.blanksAhead());
    hunks.push(readHunk(cursor, inMail));
  }
  return hunks;
}

export function atFileMarkers(cursor: Cursor, ahead = 0): boolean {
  return cursor.startsWith("--- ", ahead) && cursor.startsWith("+++ ", ahead + 1);
}

/** The start of a mail's signature, or the boundary that closes an attachment. */
export function atSignature(cursor: Cursor, ahead = 0): boolean {
  return MAIL_SIGNATURE.test(cursor.peek(ahead) ?? "");
}

/** How many lines follow this one in a complete hunk. None if it is not the header of one. */
export function hunkLength(cursor: Cursor, ahead: number): number {
  const header = HUNK_HEADER.exec(cursor.peek(ahead) ?? "");
  if (!header) return 0;
  let [oldOwed, newOwed, length] = [Number(header[2] ?? 1), Number(header[4] ?? 1), 0];
  while (oldOwed > 0 || newOwed > 0) {
    const line = cursor.peek(ahead + ++length);
    if (!isHunkLine(line)) return 0;
    if (!/^[+\\]/.test(line)) oldOwed--;
    if (!/^[-\\]/.test(line)) newOwed--;
  }
  return length;
}

function isHunkLine(line: string | undefined): line is string {
  return line === "" || HUNK_LINE.test(line ?? "");
}

function readHunk(cursor: Cursor, inMail: boolean): Hunk {
  const headerLine = cursor.lineNumber;
  const header = HUNK_HEADER.exec(cursor.peek() ?? "");
  if (!header) throw cursor.fault("this hunk header is not of the form `@@ -1,2 +1,3 @@`", MAKE_AGAIN);
  cursor.skip();
  const [, oldStart, oldCount = "1", newStart, newCount = "1", heading = ""] = header;
  const start = { oldStart: Number(oldStart), newStart: Number(newStart) };
  const body = hunkBody(start);

  // The counts alone say where a hunk ends, since its lines may look like any header.
  const owed = () => [Number(oldCount) - body.counts.old, Number(newCount) - body.counts.new];
  while (owed().some((count) => count > 0)) {
    const ranIntoNextFile =
      atFileMarkers(cursor) && cursor.startsWith("@@", 2) && owed().some((count) => count !== 1);
    if (!isHunkLine(cursor.peek()) || ranIntoNextFile) {
      throw cursor.fault("this hunk has fewer lines than its header counts", MAKE_AGAIN, headerLine);
    }
    body.add(cursor.take());
  }
  readUncounted(cursor, body.add, inMail);
  return { ...start, heading, lines: body.lines };
}

/** A diff written by hand often counts too few lines. The rest are part of the change all the same. */
function readUncounted(cursor: Cursor, add: (line: string) => void, inMail: boolean): void {
  for (;;) {
    const blanks = cursor.blanksAhead();
    if (!HUNK_LINE.test(cursor.peek(blanks) ?? "") || atFileMarkers(cursor, blanks)) return;
    if (inMail && atSignature(cursor, blanks)) return;
    for (let taken = 0; taken <= blanks; taken++) add(cursor.take());
  }
}

/** Numbers a hunk's lines as they are added. `counts` are those of the old and the new file so far. */
function hunkBody({ oldStart, newStart }: Pick<Hunk, "oldStart" | "newStart">) {
  const lines: DiffLine[] = [];
  const counts = { old: 0, new: 0 };
  const nextOld = () => Math.max(oldStart, 1) + counts.old++;
  const nextNew = () => Math.max(newStart, 1) + counts.new++;
  /** An empty line is context whose space an editor stripped. A backslash starts a note, not a line. */
  function add(line: string): void {
    const text = line.slice(1);
    if (line.startsWith("+")) lines.push({ kind: "added", text, newLine: nextNew() });
    else if (line.startsWith("-")) lines.push({ kind: "removed", text, oldLine: nextOld() });
    else if (!line.startsWith("\\"))
      lines.push({ kind: "context", text, oldLine: nextOld(), newLine: nextNew() });
  }
  return { lines, counts, add };
}
