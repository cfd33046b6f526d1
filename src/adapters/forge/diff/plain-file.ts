import type { Hunk } from "../../../domain/diff.ts";
import type { Cursor } from "./cursor.ts";
import { MAKE_AGAIN, readHunks } from "./hunks.ts";
import { NO_FILE, plainNames, readMarker, splitNames } from "./names.ts";
import type { Entry } from "./paths.ts";

/** `diff -N` dates an absent file at the epoch, in local time. */
const EPOCH = /1970-01-01|1969-12-31|:\d\d 19(?:70|69)$/;

/** Reads one file of `diff -u`, from its `---` line on. */
export function readPlainFile(cursor: Cursor, inMail: boolean): Entry {
  const [before, after] = [readMarker(cursor.take()), readMarker(cursor.take())];
  const hunks = readHunks(cursor, inMail);
  if (hunks.length === 0) throw cursor.fault("a hunk should follow the file's header here", MAKE_AGAIN);
  const absent = ({ name, timestamp }: typeof before, start: (hunk: Hunk) => number) =>
    name === NO_FILE || (EPOCH.test(timestamp) && hunks.every((hunk) => start(hunk) === 0));
  const file = { ...plainNames({ before: before.name, after: after.name }), kind: "text", hunks } as const;
  if (absent(before, (hunk) => hunk.oldStart)) return { ...file, status: "added" };
  return { ...file, status: absent(after, (hunk) => hunk.newStart) ? "deleted" : "modified" };
}

/** The one line that `diff` gives to a binary file. */
export function plainBinaryFile(line: string): Entry | undefined {
  const both = /^Binary files (.+) differ$/s.exec(line)?.[1];
  if (!both?.includes(" and ")) return undefined;
  const names = splitNames(both, " and ");
  const status = names.before === NO_FILE ? "added" : names.after === NO_FILE ? "deleted" : "modified";
  return { ...plainNames(names), status, kind: "binary", hunks: [] };
}

/** Whether `diff -r` names a difference on this line and does not show it. */
export function namesUnshownFile(line: string): boolean {
  if (line.startsWith("Only in ")) return line.includes(": ");
  if (line.startsWith("File ")) return line.includes(" while file ");
  return /^(Files|Symbolic links) /.test(line) && line.endsWith(" differ");
}
