import type { Diff } from "../../../domain/diff.ts";
import { UsageError } from "../../../domain/errors.ts";
import { Cursor } from "./cursor.ts";
import { GIT_HEADER, readGitFile } from "./git-file.ts";
import { atFileMarkers, atSignature, MAKE_AGAIN } from "./hunks.ts";
import { joinRepeats } from "./join.ts";
import { linesOf } from "./lines.ts";
import { atMail, takeMessage } from "./mail.ts";
import { type Entry, type PlacedEntry, withPlainPaths } from "./paths.ts";
import { namesUnshownFile, plainBinaryFile, readPlainFile } from "./plain-file.ts";
import { loggedSubmodule } from "./submodule-log.ts";
import { DiffTooLarge } from "./too-large.ts";

const MAX_FILES = 50_000;

const COMBINED = /^(diff --(cc|combined) |\* Unmerged path )/;
const COMMIT = /^(commit [\da-f]{7}|[\da-f]{7,64} |# HG changeset)/;
/** Not the `+1` or the list item that a note above a diff may hold. */
const ADDED_CODE = /^\+(?!\d| \S)/;

/**
 * Reads a unified diff as git or `diff` writes it, bare, in a log or in mail. The package `parse-diff` would
 * drop lines past a hunk's count, accept cut-off hunks and leave quoted paths escaped.
 */
export function parseDiff(text: string, place: string): Diff {
  if (text.trim() === "") return { files: [] };
  const cursor = new Cursor(linesOf(text, place), place);
  const { entries, unshown } = readEntries(cursor, place);
  if (entries.length === 0 && unshown === 0) {
    const cure = "Pass the output of `git diff`, `git format-patch` or `diff -u`.";
    throw cursor.fault("this is not a unified diff", cure, 1);
  }
  const files = joinRepeats(withPlainPaths(entries, cursor));
  if (files.length > MAX_FILES)
    throw new DiffTooLarge(place, `has more than ${MAX_FILES.toLocaleString("en")} files`);
  if (unshown === 0) return { files };
  return {
    files,
    truncated: `the diff names ${unshown} more path(s) without their lines; use \`diff -ruN\``,
  };
}

function readEntries(cursor: Cursor, place: string): { entries: PlacedEntry[]; unshown: number } {
  const entries: PlacedEntry[] = [];
  let unshown = 0;
  let inMail = false;
  // A message or a signature may hold any line. Between files, a changed line must not be passed over.
  let inProse = true;
  while (!cursor.done) {
    const line = cursor.lineNumber;
    if (atMail(cursor)) {
      inMail = inProse = true;
      for (const entry of filesInMessage(new Cursor(takeMessage(cursor), place)))
        entries.push({ entry, line });
      continue;
    }
    const entry = readFile(cursor, inMail);
    if (entry) {
      entries.push({ entry, line });
      inProse = false;
      continue;
    }
    inProse ||= inMail ? atSignature(cursor) : COMMIT.test(cursor.peek() ?? "");
    refuseUnreadable(cursor, inProse, inMail);
    if (namesUnshownFile(cursor.take()) && !inMail) unshown++;
  }
  return { entries, unshown };
}

/** Undefined, with the cursor unmoved, if no file starts here. */
function readFile(cursor: Cursor, inMail: boolean): Entry | undefined {
  if (cursor.startsWith(GIT_HEADER)) return readGitFile(cursor, inMail);
  if (atFileMarkers(cursor)) return readPlainFile(cursor, inMail);
  const line = cursor.peek() ?? "";
  const file = loggedSubmodule(line) ?? plainBinaryFile(line);
  if (file) cursor.skip();
  return file;
}

function refuseUnreadable(cursor: Cursor, inProse: boolean, inMail: boolean): void {
  const line = cursor.peek() ?? "";
  if (COMBINED.test(line)) {
    const cure = "Compare with one parent instead, as `git diff HEAD` or `git show --first-parent` does.";
    throw cursor.fault("this is the combined diff of a merge", cure);
  }
  if (line.startsWith("@@ -")) throw cursor.fault("this hunk belongs to no file", MAKE_AGAIN);
  const isChanged = inProse ? !inMail && ADDED_CODE.test(line) : /^[-+]/.test(line);
  if (isChanged) throw cursor.fault("this line belongs to no hunk", MAKE_AGAIN);
}

/** `git am` applies a whole diff that a commit message quotes, so it counts. A fragment is only prose. */
function filesInMessage(message: Cursor): Entry[] {
  const files: Entry[] = [];
  while (!message.done) {
    try {
      const file = readFile(message, false);
      if (!file) message.skip();
      else if (file.hunks.length > 0 || file.oldPath || file.oldMode || file.newMode) files.push(file);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
    }
  }
  return files;
}
