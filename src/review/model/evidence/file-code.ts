import type { DiffLine, FileChange, Hunk } from "../../../domain/diff.ts";

export type CodeLine = {
  /** A removed line has that of the line which now stands in its place, except in a deleted file. */
  number: number;
  text: string;
  isRemoved: boolean;
  isAdded: boolean;
  /** The number that the model is shown: of a removed line, that in the old file. */
  shownNumber: number;
  /** How many lines of its kind, with the same code, come before it. */
  occurrence: number;
};

/** Lines that follow one another, joined with no white space, and where each starts in that text. */
export type Stretch = { lines: CodeLine[]; text: string; starts: number[] };

/** One file as the model saw it, ready to be searched. */
export type FileCode = {
  /** Masked. */
  path: string;
  /** The source of a rename or a copy, masked. */
  oldPath?: string | undefined;
  /** As the forge has it. Undefined for a file outside the change. */
  original: FileChange | undefined;
  /** Each hunk's new side, old side and both together; then the whole file, if it is to be had. */
  stretches: Stretch[];
  /** How many of the stretches come from the diff. */
  inDiff: number;
  /** The whole file failed to be read, so code that is not found may be there all the same. */
  isPartial: boolean;
};

export const squashed = (code: string) => code.replace(/\s+/g, "");

type Material = Pick<FileCode, "path" | "oldPath" | "original"> & {
  hunks: Hunk[];
  whole?: string[] | "failed";
};

export function fileCode({ path, oldPath, original, hunks, whole = [] }: Material): FileCode {
  const count = occurrenceCounter();
  const ofHunks = hunks.map((hunk) => linesOf(hunk, original?.status === "deleted", count));
  const without = (kind: DiffLine["kind"]) =>
    ofHunks.map((lines) => lines.filter((line) => line.kind !== kind));
  const ofDiff = [...without("removed"), ...without("added"), ...ofHunks];
  const ofFile = (whole === "failed" ? [] : whole).map((text, index) => ({
    number: index + 1,
    text,
    isRemoved: false,
    isAdded: false,
    shownNumber: index + 1,
    occurrence: count("file", text),
  }));
  const stretches = [...ofDiff, ofFile].map(stretchOf);
  return { path, oldPath, original, stretches, inDiff: ofDiff.length, isPartial: whole === "failed" };
}

type Counter = (kind: string, text: string) => number;

function occurrenceCounter(): Counter {
  const seen = new Map<string, number>();
  return (kind, text) => {
    const key = `${kind} ${squashed(text)}`;
    const before = seen.get(key) ?? 0;
    seen.set(key, before + 1);
    return before;
  };
}

function linesOf({ lines, newStart }: Hunk, isDeleted: boolean, count: Counter) {
  const lastKept = lines.findLast((line) => line.kind !== "removed")?.newLine ?? newStart;
  let next = newStart;
  return lines.map((line) => {
    const { kind, text } = line;
    if (line.kind !== "removed") next = line.newLine + 1;
    const inPlace = Math.max(1, Math.min(next, lastKept));
    const number = line.kind !== "removed" ? line.newLine : isDeleted ? line.oldLine : inPlace;
    const shownNumber = line.kind === "removed" ? line.oldLine : line.newLine;
    const [isRemoved, isAdded] = [kind === "removed", kind === "added"];
    return { kind, number, shownNumber, text, isRemoved, isAdded, occurrence: count(kind, text) };
  });
}

export function stretchOf(lines: CodeLine[]): Stretch {
  const texts = lines.map(({ text }) => squashed(text));
  let length = 0;
  const starts = texts.map((text) => {
    length += text.length;
    return length - text.length;
  });
  return { lines, text: texts.join(""), starts };
}
