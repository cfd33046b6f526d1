import { addedLines, type Diff, type FileChange, removedLines } from "../domain/diff.ts";
import { isLockfile } from "../domain/file-kinds.ts";

/**
 * The changed lines that took work. Lock files, the given paths and blank lines add nothing, and
 * nor does a line that was only moved, spaced or wrapped in another way.
 */
export function realLines(diff: Diff, leftOutPaths: Iterable<string>): number {
  const leftOut = new Set(leftOutPaths);
  const files = diff.files.filter(
    ({ path, kind }) => kind === "text" && !isLockfile(path) && !leftOut.has(path),
  );
  const surplus = new Map<string, number>();
  for (const run of files.flatMap(runsOf)) {
    const [before, after] = [removedLines(run).map(squeezed), addedLines(run).map(squeezed)];
    if (before.join("") === after.join("")) continue;
    for (const text of before) surplus.set(text, (surplus.get(text) ?? 0) - 1);
    for (const text of after) surplus.set(text, (surplus.get(text) ?? 0) + 1);
  }
  surplus.delete("");
  return [...surplus.values()].reduce((sum, lines) => sum + Math.abs(lines), 0);
}

const squeezed = ({ text }: { text: string }) => text.replace(/\s+/g, "");

/** Each unbroken run of changed lines, as a change of its own. */
function runsOf(file: FileChange): FileChange[] {
  return file.hunks.flatMap((hunk) => {
    const runs: (typeof hunk.lines)[] = [[]];
    for (const line of hunk.lines) {
      if (line.kind !== "context") runs.at(-1)?.push(line);
      else if (runs.at(-1)?.length) runs.push([]);
    }
    return runs.map((lines) => ({ ...file, hunks: [{ ...hunk, lines }] }));
  });
}
