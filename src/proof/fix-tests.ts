import type { Laid } from "../adapters/sandbox/port.ts";
import { addedLines, type Diff, pathsOf } from "../domain/diff.ts";
import { isProse, isTest } from "../domain/file-kinds.ts";
import type { TestCheck } from "../domain/proof.ts";
import { ENDINGS, type RunTests } from "./runs.ts";
import { holdsTests, isPartOfFix } from "./test-files.ts";

/** How interpreters and compilers say that a file could not be loaded. */
const NOT_LOADED =
  /\b(ImportError: |ModuleNotFoundError: |ERR_MODULE_NOT_FOUND|Cannot find (module|package) |does not provide an export named|Failed to (resolve import|load url)|cannot load such file|cannot find symbol|could not compile|error (TS|CS)\d+)|\[(build|setup) failed\]/;
/** How they name something that is not there. */
const MISSING_NAME =
  /\b(\w{1,80})\)? is not (?:a function|a constructor|defined)|(?:has no attribute|unexpected keyword argument|undefined method) ['`](\w{1,80})/g;

/** The test files that a change adds lines to. None unless it also holds something to take away from them. */
export function newTestsIn({ files }: Diff): string[] {
  const hasFix = files.flatMap(pathsOf).some((path) => isPartOfFix(path) && !isProse(path));
  const tests = files.filter((file) => holdsTests(file.path) && addedLines(file).length > 0);
  return hasFix ? tests.map(({ path }) => path) : [];
}

type Bench = { run: RunTests; diff: Diff; undo: Laid[]; takesFiles: boolean };

/** Runs the tests with the fix and without it, twice each. The output is not yet masked. */
export async function checkTests(
  paths: string[],
  { run, diff, undo, takesFiles }: Bench,
): Promise<TestCheck> {
  const unclear = (why: string, output?: string): TestCheck => ({
    paths,
    result: "inconclusive",
    why,
    output,
  });
  const unfix = undo.filter(({ path }) => isPartOfFix(path));

  const fixed = await run([], paths);
  if (fixed.result !== "passed")
    return unclear(`The tests ${ENDINGS[fixed.result]} with the fix.`, fixed.output);
  const old = await run(unfix, paths);
  const { result, output } = old;
  if (result !== "passed" && result !== "failed")
    return unclear(`The tests ${ENDINGS[result]} without the fix.`, output);
  if ((await run(unfix, paths)).result !== result) return unclear(FLAKY);
  if (result === "passed") {
    // A fix can lie in what only looks like a test or a setting, such as `lib/testing/` or `bin/check`.
    const rest = undo.filter(
      ({ path, text }) => text !== null && !isPartOfFix(path) && !paths.includes(path),
    );
    const bare = rest.length > 0 ? await run([...unfix, ...rest], paths) : old;
    return bare.result === "passed"
      ? { paths, result: "passes-without-fix" }
      : unclear(FIX_ELSEWHERE, bare.output);
  }

  if (lacksNewCode(output, fixed.output, diff, unfix))
    return unclear("Without the fix the tests seem to fail only for using something that it adds.", output);
  // The old tests that ran beside the new ones may be what failed.
  const oldTests = paths.filter((path) => undo.some((edit) => edit.path === path && edit.text !== null));
  if (!takesFiles || oldTests.length > 0) {
    const control = await run([...undo.filter(({ path }) => isTest(path)), ...unfix], oldTests);
    if (control.result !== "passed")
      return unclear(
        `On the old code the tests ${ENDINGS[control.result]} without the new ones too.`,
        control.output,
      );
  }
  if ((await run([], paths)).result !== "passed") return unclear(FLAKY);
  return { paths, result: "fails-without-fix", output };
}

const FLAKY = "The same run gave different results.";
const FIX_ELSEWHERE =
  "The tests pass on the old code, but only with the change's edits to other test files or to settings, where the fix may lie.";

/** What the tests print can only weaken a claim. */
function lacksNewCode(failure: string, success: string, { files }: Diff, unfix: Laid[]): boolean {
  if (NOT_LOADED.test(failure) && !NOT_LOADED.test(success)) return true;
  const wordsIn = (texts: string[]) => new Set(texts.join("\n").match(/\w+/g));
  const added = wordsIn(
    files.flatMap((file) => (isPartOfFix(file.path) ? addedLines(file) : [])).map(({ text }) => text),
  );
  const known = wordsIn(unfix.map(({ text }) => Buffer.from(text ?? "").toString()));
  return [...failure.matchAll(MISSING_NAME)]
    .map(([, before, after]) => before ?? after ?? "")
    .some((name) => added.has(name) && !known.has(name));
}
