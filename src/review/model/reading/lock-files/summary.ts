import type { ReadFile } from "../../../../domain/change.ts";
import { type DiffLine, type FileChange, type Hunk, runsOf } from "../../../../domain/diff.ts";
import { decodeText } from "../../../../text/decode.ts";
import { wholeDiff } from "../../../context/widen.ts";
import { bare, contentsOf, type Entry, entriesIn, releaseKey } from "./entries.ts";
import { type LockFormat, lockFormatOf } from "./formats.ts";

const CHECKSUM = "[checksum]";
const OWN_FILE = "[registry]";
const STRAY_FILE = "[check this address]";

/** No comment, escape or multi-line string begins here, so it means the same with another line beside it. */
const PLAIN = /^(?!.*""")(?:[\w\s@/.,:=^~<>|()[\]{}*+-]|"[^"\\]*"|'[^'"\\]+')*$/;
const LONGEST_PLAIN = 1_000;
/** Each of these keeps a line of its own, where it stands out. */
const NOTABLE =
  /InstallScript|"scripts"|requiresBuild|composer-plugin|tarball|^"?(?:resolved|source|sdist)\b.*\/|url = /i;
const ADDRESS = /^(?:"?resolved"?:? "[^"]*\/|(?:sdist = )?\{ ?(?:file|url) = )/;

/** A line as it is shown. It `opens` a row, `joins` the row before, or stands `alone`. */
type Short = { text: string; place: "opens" | "joins" | "alone" };

/**
 * A lock file's diff with a row for each package. Only what no reader can judge is replaced: a checksum,
 * and an address that code has matched to its release. Every other changed line is kept, understood or not.
 */
export async function summarisedLock(file: FileChange, readAfter: ReadFile): Promise<FileChange> {
  const format = lockFormatOf(file.path);
  if (!format || file.kind !== "text" || file.hunks.length === 0) return file;
  const passages = await passagesOf(file, readAfter);
  const sideWithout = (kind: DiffLine["kind"]) =>
    passages.flatMap((lines) =>
      entriesIn(
        lines.filter((line) => line.kind !== kind),
        format,
      ),
    );
  const [before, after] = [sideWithout("added"), sideWithout("removed")];
  // A line that both sides have is shortened as part of its new entry.
  const removed = shortened(before, after, format).filter(([{ kind }]) => kind === "removed");
  const short = new Map([...removed, ...shortened(after, before, format)]);

  const shown = linesToShow(file, [...before, ...after]);
  const runs = passages.flatMap((lines) => runsOf(lines, (line) => shown.has(line)));
  return { ...file, hunks: runs.map((lines) => hunkOf(joined(lines, short))) };
}

/** The whole file where it is to be had, since a hunk may not show whose lines it changes. */
async function passagesOf({ path, status, hunks }: FileChange, readAfter: ReadFile): Promise<DiffLine[][]> {
  const bytes = status === "added" ? undefined : await readAfter(path);
  const rows = bytes && wholeDiff(hunks, decodeText(bytes).split(/\r?\n/));
  return rows ? [rows.map(({ line }) => line)] : hunks.map(({ lines }) => lines);
}

function shortened(side: Entry[], otherSide: Entry[], format: LockFormat): [DiffLine, Short][] {
  const others = contentsOf(otherSide);
  return side.flatMap((entry) => {
    const counterpart = others.get(releaseKey(entry));
    const odd = entry.lines.findIndex(({ text }) => text.length > LONGEST_PLAIN || !PLAIN.test(text));
    // Past a line that is not understood, the lines may be another entry's.
    return entry.lines.slice(0, odd < 0 ? undefined : odd).map((line, index): [DiffLine, Short] => {
      const text = line.text.trim();
      const isOwnFile = format.isOwnFile?.(text, entry, index);
      const short = isOwnFile ? OWN_FILE : text.replace(format.checksum, CHECKSUM);
      // A published release never changes, so where its two entries differ, nothing is replaced.
      if (short !== text && counterpart && !counterpart.has(bare(line))) return [line, asItIs(line)];
      if (!isOwnFile && ADDRESS.test(text))
        return [line, { text: `${line.text} ${STRAY_FILE}`, place: "alone" }];
      if (index > 0 && NOTABLE.test(short)) return [line, asItIs(line)];
      return [line, { text: short, place: index === 0 ? "opens" : "joins" }];
    });
  });
}

const asItIs = ({ text }: DiffLine): Short => ({ text, place: "alone" });

/** The hunks' lines, with the names of the entries that change, and without the entries that do not. */
function linesToShow({ hunks }: FileChange, entries: Entry[]): Set<DiffLine> {
  const isEdited = ({ lines }: Entry) => lines.some(({ kind }) => kind !== "context");
  const edited = entries.filter(isEdited);
  const linesOf = (some: Entry[]) => new Set(some.flatMap(({ lines }) => lines));
  const [inAny, inEdited] = [linesOf(entries), linesOf(edited)];
  const inHunks = hunks
    .flatMap(({ lines }) => lines)
    .filter((line) => inEdited.has(line) || !inAny.has(line));
  return new Set([...inHunks, ...edited.flatMap(({ naming }) => naming)]);
}

/** A row has the number of its first line. */
function joined(lines: DiffLine[], shorts: Map<DiffLine, Short>): DiffLine[] {
  const rows: DiffLine[] = [];
  let previous: Short | undefined;
  for (const line of lines) {
    const short = shorts.get(line) ?? asItIs(line);
    const { text, place } = short;
    const row = rows.at(-1);
    // A release may have a hundred files, one for each platform.
    const isRepeat = text === previous?.text && (text === OWN_FILE || text === CHECKSUM);
    if (place !== "joins" || previous?.place === "alone" || row?.kind !== line.kind)
      rows.push({ ...line, text });
    else if (text !== "" && !isRepeat) row.text += ` ${text}`;
    previous = short;
  }
  return rows;
}

function hunkOf(lines: DiffLine[]): Hunk {
  const oldStart = lines.find((line) => line.kind !== "added")?.oldLine ?? 0;
  const newStart = lines.find((line) => line.kind !== "removed")?.newLine ?? 0;
  return { oldStart, newStart, heading: "", lines };
}
