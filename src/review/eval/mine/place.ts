import { type DiffLine, type FileChange, runsOf } from "../../../domain/diff.ts";
import { isLockfile, isManifest, isMedia, isProse, isTest } from "../../../domain/file-kinds.ts";
import type { History, Lines, Span } from "../../../domain/history.ts";
import { groupBy } from "../../../text/group-by.ts";
import type { Place } from "../labels.ts";

/** A change, with those of its files that hold the program. */
export type Read = Span & { files: FileChange[] };

/** Lines this close together are one place. */
const GAP = 3;
const NO_CODE = /^\s*(?:$|\/\/|\/\*|[*#](?: |\/?$))/;
const ASIDE =
  /^\.|^(?:docs?|examples?|playground|bench(?:es|marks?)?|testing|tests?[-_]\w+)\/|(?:^|\/)(?:__\w+__|fixtures)\//;

/** A fault in the docs, the tests, CI or a dependency is no bug that a reader of the diff is asked to find. */
export const isProgram = (path: string) =>
  !ASIDE.test(path) && ![isProse, isTest, isLockfile, isManifest, isMedia].some((is) => is(path));

/** The places in the culprit's diff that the fix changed, the largest first. */
export async function placesMended(history: History, culprit: Read, fix: Read): Promise<Place[]> {
  const own = new Map(culprit.files.map((file) => [file.path, linesWrittenIn(file)]));
  const since = { base: culprit.head, head: fix.base };
  const hits: { path: string; line: number }[] = [];
  for (const file of fix.files) {
    const touched = linesTouchedIn(file);
    if (touched.length === 0) continue;
    const traced = await history.trace(since, file.oldPath ?? file.path, touched);
    hits.push(...traced.filter(({ path, line }) => own.get(path)?.has(line)));
  }
  return [...groupBy(hits, ({ path }) => path)]
    .flatMap(([path, lines]) => joined(lines.map(({ line }) => line)).map((range) => ({ path, ...range })))
    .sort((one, other) => other.last - other.first - (one.last - one.first));
}

/** Each run of changed lines, with the unchanged ones on either side. */
function editsOf({ hunks }: FileChange) {
  return hunks.flatMap(({ lines }) => {
    const at = new Map(lines.map((line, index) => [line, index]));
    return runsOf(lines, ({ kind }) => kind !== "context").map((run) => {
      const start = at.get(run[0] as DiffLine) ?? 0;
      const beside = [lines[start - 1], lines[start + run.length]];
      return { run, beside: beside.flatMap((line) => (line?.kind === "context" ? [line] : [])) };
    });
  });
}

/** Numbered as after the change. Code that was only removed is placed at the lines around the gap. */
function linesWrittenIn(file: FileChange): Set<number> {
  return new Set(
    editsOf(file).flatMap(({ run, beside }) => {
      const added = run.filter((line) => line.kind === "added");
      if (added.length === 0) return beside.map(({ newLine }) => newLine);
      return added.filter(({ text }) => !NO_CODE.test(text)).map(({ newLine }) => newLine);
    }),
  );
}

/** Numbered as before the change. Code that was only added mends the lines around it. */
function linesTouchedIn(file: FileChange): Lines[] {
  if (file.kind !== "text") return [];
  return editsOf(file).flatMap(({ run, beside }) => {
    const removed = run.filter((line) => line.kind === "removed");
    const numbers = (removed.length > 0 ? removed : beside).map(({ oldLine }) => oldLine);
    return joined(numbers);
  });
}

function joined(numbers: number[]): Lines[] {
  const ranges: Lines[] = [];
  for (const line of numbers.toSorted((one, other) => one - other)) {
    const open = ranges.at(-1);
    if (open && line - open.last <= GAP) open.last = line;
    else ranges.push({ first: line, last: line });
  }
  return ranges;
}
