import type { Change, ReadFile } from "../../domain/change.ts";
import type { FileChange } from "../../domain/diff.ts";
import { isLockfile } from "../../domain/file-kinds.ts";
import { decodeText } from "../../text/decode.ts";
import { type FindFunctions, type FunctionSpan, functionFinder } from "./functions.ts";
import { sparingReader } from "./reader.ts";
import { changedPlaces, hunksShowing, type LineRange, wholeDiff } from "./widen.ts";

const LARGEST_FILE = 300 * 1024;
const LONGEST_FUNCTION = 100;
const LONGEST_SIGNATURE = 12;
/** Lines on each side of a change: inside a function too long to show, and outside any function. */
const WINDOW = 20;
const PLAIN_WINDOW = 10;

/**
 * Widens each hunk to the function around it. The signature of a long function may become a hunk of its
 * own, with no changed line. A forge takes line comments only on the hunks of the change as it was.
 */
export async function withEnclosingContext(change: Change): Promise<Change> {
  const read = sparingReader(change.readAfter);
  const functionsIn = functionFinder();
  const files: FileChange[] = [];
  for (const file of change.diff.files) {
    files.push(hasSurroundings(file) ? await widened(file, read, functionsIn) : file);
  }
  return { ...change, diff: { ...change.diff, files } };
}

function hasSurroundings({ path, status, kind, hunks, withheld }: FileChange): boolean {
  const isShownWhole = status === "added" || status === "deleted";
  return !isShownWhole && kind === "text" && hunks.length > 0 && withheld === undefined && !isLockfile(path);
}

async function widened(file: FileChange, read: ReadFile, functionsIn: FindFunctions): Promise<FileChange> {
  const bytes = await read(file.path);
  if (!bytes || bytes.length > LARGEST_FILE) return file;
  const text = decodeText(bytes);
  const rows = wholeDiff(file.hunks, linesOf(text));
  if (!rows) return file;
  const functions = await functionsIn(file.path, text);
  const ranges = changedPlaces(rows).flatMap((line) => rangesAround(line, functions));
  return { ...file, hunks: hunksShowing(rows, ranges) };
}

function linesOf(text: string): string[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines.map((line) => (line.endsWith("\r") ? line.slice(0, -1) : line));
}

/** The outermost function that fits is taken, since a callback says little without its caller. */
function rangesAround(line: number, functions: FunctionSpan[]): LineRange[] {
  const enclosing = functions.filter(({ first, last }) => first <= line && line <= last);
  const fits = ({ first, last }: FunctionSpan) => last - first < LONGEST_FUNCTION;
  const whole = enclosing.find(fits);
  const long = enclosing.findLast((span) => !fits(span));
  if (!long) return [whole ?? { first: line - PLAIN_WINDOW, last: line + PLAIN_WINDOW }];
  const signature = { first: long.first, last: Math.min(long.bodyStart, long.first + LONGEST_SIGNATURE - 1) };
  const window = { first: Math.max(line - WINDOW, long.first), last: Math.min(line + WINDOW, long.last) };
  return whole ? [signature, window, whole] : [signature, window];
}
