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
  const body = new HunkBody(start);

  // The counts alone say where a hunk ends, since its lines may look like any header.
  const owed = () => [Number(oldCount) - body.oldCount, Number(newCount) - body.newCount];
  while (owed().some((count) => count > 0)) {
    const ranIntoNextFile = atNextFile(cursor) && owed().some((count) => count !== 1);
    if (!isHunkLine(cursor.peek()) || ranIntoNextFile) {
      throw cursor.fault("this hunk has fewer lines than its header counts", MAKE_AGAIN, headerLine);
    }
    body.add(cursor.take());
  }
  readUncounted(cursor, body, inMail);
  return { ...start, heading, lines: body.lines };
}

function atNextFile(cursor: Cursor, ahead = 0): boolean {
  return atFileMarkers(cursor, ahead) && cursor.startsWith("@@", ahead + 2);
}

/** A diff written by hand often counts too few lines. The rest are part of the change all the same. */
function readUncounted(cursor: Cursor, body: HunkBody, inMail: boolean): void {
  for (;;) {
    const blanks = cursor.blanksAhead();
    if (!HUNK_LINE.test(cursor.peek(blanks) ?? "") || atFileMarkers(cursor, blanks)) return;
    if (inMail && atSignature(cursor, blanks)) return;
    for (let taken = 0; taken <= blanks; taken++) body.add(cursor.take());
  }
}

/** Numbers the lines of a hunk as they are read. */
class HunkBody {
  readonly lines: DiffLine[] = [];
  oldCount = 0;
  newCount = 0;
  readonly #firstOld: number;
  readonly #firstNew: number;

  constructor({ oldStart, newStart }: Pick<Hunk, "oldStart" | "newStart">) {
    this.#firstOld = Math.max(oldStart, 1);
    this.#firstNew = Math.max(newStart, 1);
  }

  /** An empty line is context whose space an editor stripped. A backslash starts a note, not a line. */
  add(line: string): void {
    if (line.startsWith("\\")) return;
    const text = line.slice(1);
    const oldLine = this.#firstOld + this.oldCount;
    const newLine = this.#firstNew + this.newCount;
    if (line.startsWith("+")) this.lines.push({ kind: "added", text, newLine });
    else if (line.startsWith("-")) this.lines.push({ kind: "removed", text, oldLine });
    else this.lines.push({ kind: "context", text, oldLine, newLine });
    if (!line.startsWith("+")) this.oldCount++;
    if (!line.startsWith("-")) this.newCount++;
  }
}
