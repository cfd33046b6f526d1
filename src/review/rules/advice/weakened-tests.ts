import { addedLines, type FileChange, removedLines } from "../../../domain/diff.ts";
import { isSource, isTest } from "../../../domain/file-kinds.ts";
import type { Hit, Rule } from "../rule.ts";
import { introduced } from "../sides.ts";

const DECLARATIONS = [
  /^[xf]?(it|test|specify|scenario)(\.\w+)*(\(|\s+["'])/,
  /^(async )?def test/,
  /^func (Test|Fuzz|test)/,
  /^(public )?function test/,
  /^#\[(\w+::)?test\b/,
  /^@(Parameterized)?Test\b/,
  /^\[(Fact|Theory|Test|TestMethod)\b/,
  /^TEST(_F|_P|_CASE)?\(/,
];

const SKIPS = [
  /^(it|test|describe|suite|context)(\.\w+)?\.(skip|only|fixme)\b/,
  /^(x(it|test|describe|context)|f(it|describe))(\(|\s+["'])/,
  /^(@|pytestmark = )(pytest\.mark\.(skip|xfail)|unittest\.(skip|expectedFailure)|skip|Disabled|Ignore)/,
  /^(pytest\.skip|self\.skipTest|this\.skip|[tb]\.Skip(f|Now)?|\$this->markTestSkipped|GTEST_SKIP)\(/,
  /^(skip|pending)($|\s+["'])/,
  /^#\[ignore\b/,
  /^\[(Ignore\b|(Fact|Theory)\(Skip)/,
];

type Marked = { key: string; path: string; line: number };

export const weakenedTests: Rule = ({ change, files }) => {
  const paths = new Set(files.map((file) => file.path));
  // Judged across the whole change, so that a test which moves to another file is not missed.
  const tests = change.diff.files.filter(holdsTests);
  return [...removals(tests), ...skips(tests)].filter((hit) => paths.has(hit.path));
};

const holdsTests = ({ path }: FileChange) => isTest(path) || (isSource(path) && path.endsWith(".rs"));

function marked(file: FileChange, side: "added" | "removed", patterns: RegExp[]): Marked[] {
  return (side === "added" ? addedLines(file) : removedLines(file))
    .map((line) => ({
      key: line.text.trim(),
      path: file.path,
      line: line.kind === "added" ? line.newLine : line.oldLine,
    }))
    .filter(({ key }) => patterns.some((pattern) => pattern.test(key)));
}

function removals(files: FileChange[]): Hit[] {
  const added = files.flatMap((file) => marked(file, "added", DECLARATIONS));
  const removed = files.flatMap((file) => marked(file, "removed", DECLARATIONS));
  // As many tests as before means that they were renamed or rewritten.
  if (added.length >= removed.length) return [];
  const gone = new Map<string, number>();
  const lost = introduced(added, removed);
  for (const { path } of lost) gone.set(path, (gone.get(path) ?? 0) + 1);
  for (const { path } of introduced(removed, added)) gone.set(path, (gone.get(path) ?? 0) - 1);
  return files.flatMap((file) => {
    const count = gone.get(file.path) ?? 0;
    if (count <= 0) return [];
    const what = count === 1 ? "A test is" : `${count} tests are`;
    const message = `${what} removed here. Restore the coverage, or say in the description why it can go.`;
    const oldLine = lost.find(({ path }) => path === file.path)?.line ?? 1;
    return [{ path: file.path, line: lineAbove(file, oldLine), oldLine, message }];
  });
}

/** In the new file, unless there is none. */
function lineAbove(file: FileChange, line: number): number {
  if (file.status === "deleted") return line;
  const hunk = file.hunks.findLast(({ oldStart }) => oldStart <= line);
  const above = hunk?.lines.findLast((shown) => shown.kind === "context" && shown.oldLine < line);
  return above?.kind === "context" ? above.newLine : Math.max(hunk?.newStart ?? 1, 1);
}

function skips(files: FileChange[]): Hit[] {
  const added = files.flatMap((file) => marked(file, "added", SKIPS));
  const removed = files.flatMap((file) => marked(file, "removed", SKIPS));
  const message =
    "This keeps tests from running. Remove the skip or focus marker, or say why it has to stay.";
  return introduced(removed, added).map(({ path, line }) => ({ path, line, message }));
}
