import type { Sandbox, TestRun, Unpack } from "../../adapters/sandbox/port.ts";
import type { Edit } from "../../domain/edit.ts";
import { isManifest, isTest } from "../../domain/file-kinds.ts";
import { digest } from "../../text/digest.ts";
import { globMatcher } from "../../text/globs.ts";
import type { Mask } from "../../text/secrets.ts";
import type { Patch } from "../record.ts";
import type { CheckedPatch } from "./patch.ts";
import { shownOutput, shownReasons } from "./prompt.ts";
import type { Rejection } from "./task.ts";

export type RunTests = (edits: Edit[]) => Promise<TestRun>;

const isRunnerSetting = globMatcher(
  [
    "**/{makefile,gnumakefile,justfile,rakefile,taskfile.yml,cmakelists.txt,deno.json,.npmrc,.rspec}",
    "**/{conftest.py,noxfile.py,pytest.ini,tox.ini,setup.cfg,phpunit.xml,phpunit.xml.dist}",
    "**/{.mocharc*,{vitest,vite,jest,karma,ava,playwright}.{config,conf,setup,workspace}.*}",
    "**/{run-tests,run_tests,runtests,test,check}{,.sh}",
  ],
  { anyCase: true },
);

export const testsIn = (edits: Edit[]) =>
  edits.filter(({ path, text }) => text !== null && isTest(path)).map(({ path }) => path);

export const changesTestRun = (edits: Edit[]) =>
  edits.some(
    ({ path, text }) => isManifest(path) || isRunnerSetting(path) || (text === null && isTest(path)),
  );

/** How the tests are run is the same in both runs, or switching a test off would pass for a fix. */
const withoutFix = (edits: Edit[]) =>
  edits.filter(({ path }) => isTest(path) || isManifest(path) || isRunnerSetting(path));

export const hasTestAndFix = (edits: Edit[]) =>
  testsIn(edits).length > 0 && withoutFix(edits).length < edits.length;

/** The same edits are run once: asking again is no way past a test that fails now and then. */
export function testRunner(sandbox: Sandbox, unpack: Unpack): RunTests {
  const runs = new Map<string, TestRun>();
  return async (edits) => {
    const key = digest(JSON.stringify(edits));
    const run = runs.get(key) ?? (await sandbox.test(unpack, edits));
    if (run.result !== "broken") runs.set(key, run);
    return run;
  };
}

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
    const how = after.result === "failed" ? "fail" : "run out of time";
    return { reasons: [`The tests ${how} with the patch.`], output: after.output };
  }
  if (!isBugFix) return { proof: "passes" };

  const before = await run(tests);
  if (before.result === "broken") return { broken: before };
  if (before.result === "failed") return { proof: "fails-then-passes" };
  const reason =
    before.result === "passed"
      ? "The patch's tests pass without the fix, so they do not show the bug."
      : "Without the fix the tests run out of time, which proves nothing. The test needs a time limit of its own.";
  return { reasons: [reason], output: before.output };
}

const MAX_RUNS = 6;

const HEADLINES = {
  passed: "The tests passed.",
  failed: "The tests failed.",
  "timed-out": "The tests ran out of time.",
};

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
    return `${HEADLINES[result]} Runs left: ${left}.\n${await shownOutput(output, mask)}`;
  };
}
