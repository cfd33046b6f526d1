import { type Diff, type DiffLine, runsOf } from "../domain/diff.ts";
import { isLockfile } from "../domain/file-kinds.ts";

/**
 * The changed lines that took work. Lock files, the given paths and blank lines add nothing, and
 * nor does a line that was only moved, spaced or wrapped in another way.
 */
export function realLines(diff: Diff, leftOut: ReadonlySet<string>): number {
  const files = diff.files.filter(
    ({ path, kind }) => kind === "text" && !isLockfile(path) && !leftOut.has(path),
  );
  const surplus = new Map<string, number>();
  const hunks = files.flatMap((file) => file.hunks);
  for (const run of hunks.flatMap(({ lines }) => runsOf(lines, ({ kind }) => kind !== "context"))) {
    const [before, after] = [textsOf(run, "removed"), textsOf(run, "added")];
    if (before.join("") === after.join("")) continue;
    for (const text of before) surplus.set(text, (surplus.get(text) ?? 0) - 1);
    for (const text of after) surplus.set(text, (surplus.get(text) ?? 0) + 1);
  }
  surplus.delete("");
  return [...surplus.values()].reduce((sum, lines) => sum + Math.abs(lines), 0);
}

/** One side of a run, without white space. */
const textsOf = (run: DiffLine[], side: DiffLine["kind"]) =>
  run.filter(({ kind }) => kind === side).map(({ text }) => text.replace(/\s+/g, ""));
