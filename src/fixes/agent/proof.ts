import type { TestRun } from "../../adapters/sandbox/port.ts";
import type { Edit } from "../../domain/edit.ts";
import { isTest } from "../../domain/file-kinds.ts";
import { shownOutput } from "../../proof/output.ts";
import { ENDINGS, type RunTests } from "../../proof/runs.ts";
import { decidesTestRun, isPartOfFix } from "../../proof/test-files.ts";
import type { Mask } from "../../text/secrets.ts";
import type { Patch } from "../record.ts";
import type { CheckedPatch } from "./patch.ts";
import { shownReasons } from "./prompt.ts";
import type { Rejection } from "./task.ts";

export const testsIn = (edits: Edit[]) =>
  edits.filter(({ path, text }) => text !== null && isTest(path)).map(({ path }) => path);

export const changesTestRun = (edits: Edit[]) =>
  edits.some(({ path, text }) => decidesTestRun(path) || (text === null && isTest(path)));

const withoutFix = (edits: Edit[]) => edits.filter(({ path }) => !isPartOfFix(path));

export const hasTestAndFix = (edits: Edit[]) =>
  testsIn(edits).length > 0 && withoutFix(edits).length < edits.length;

export async function prove(
  edits: Edit[],
  isBugFix: boolean,
  run: RunTests,
): Promise<Pick<Patch, "proof"> | Rejection | { broken: TestRun }> {
  const tests = withoutFix(edits);
  if (isBugFix && testsIn(edits).length === 0) {
    return { reasons: ["A bug fix needs a test that fails without it, and the patch has no test file."] };
  }
  if (isBugFix && tests.length === edits.length) {
    return { reasons: ["The patch changes only tests and how they are run, so it holds no fix to prove."] };
  }

  const after = await run(edits);
  if (after.result === "broken") return { broken: after };
  if (after.result !== "passed") {
    return { reasons: [`The tests ${ENDINGS[after.result]} with the patch.`], output: after.output };
  }
  if (!isBugFix) return { proof: "passes" };

  const before = await run(tests);
  if (before.result === "broken") return { broken: before };
  if (before.result === "failed") return { proof: "fails-then-passes" };
  const reason =
    before.result === "passed"
      ? "The patch's tests pass without the fix, so they do not show the bug."
      : `Without the fix the tests ${ENDINGS[before.result]}, which proves nothing. The test needs a limit of its own.`;
  return { reasons: [reason], output: before.output };
}

const MAX_RUNS = 6;

/** The agent's own test runs, which are counted over all its tries. A patch that is refused is not run. */
export function testTool(
  patch: () => Promise<CheckedPatch | { refusals: string[] }>,
  run: RunTests,
  mask: Mask,
) {
  let left = MAX_RUNS;
  return async (input: { withoutFix: boolean }): Promise<string> => {
    if (left === 0) return "Error: no test runs are left.";
    const checked = await patch();
    if ("refusals" in checked) {
      return `Error: nothing was run, because the patch is refused:\n${await shownReasons(checked.refusals, mask)}`;
    }
    left -= 1;
    const { result, output } = await run(input.withoutFix ? withoutFix(checked.edits) : checked.edits);
    // A broken sandbox's words may name the operator's folders, and the model's words get published.
    if (result === "broken") return "Error: the sandbox could not run the tests.";
    return `The tests ${ENDINGS[result]}. Runs left: ${left}.\n${await shownOutput(output, mask)}`;
  };
}
