import type { Laid, Sandbox, TestRun, Unpack } from "../adapters/sandbox/port.ts";
import { digest } from "../text/digest.ts";

/** With no `files`, the whole suite runs. */
export type RunTests = (edits: Laid[], files?: string[]) => Promise<TestRun>;

/** The same edits are run once: asking again is no way past a test that fails now and then. */
export function testRunner(sandbox: Sandbox, unpack: Unpack): RunTests {
  const runs = new Map<string, TestRun>();
  return async (edits, files) => {
    const key = digest(JSON.stringify([edits, files]));
    const run = runs.get(key) ?? (await sandbox.test(unpack, edits, files));
    if (run.result !== "broken") runs.set(key, run);
    return run;
  };
}

/** What the tests do, for a sentence. */
export const ENDINGS: Record<TestRun["result"], string> = {
  passed: "pass",
  failed: "fail",
  "timed-out": "run out of time",
  "over-limit": "go over the sandbox's limits",
  broken: "cannot be run",
};

/** Ends a piece of proof. `said` is what a broken sandbox printed. */
export class Unfinished extends Error {
  readonly said: string | undefined;

  constructor(why: string, said?: string) {
    super(why);
    this.said = said;
  }
}

/** In runs of the longest length. */
const RUNS_PER_PIECE = 3;

/** Every run is a new one. Rejects with Unfinished once the sandbox breaks, or the time for one piece of proof is used up. */
export function timedRunner(sandbox: Sandbox, unpack: Unpack, now: () => Date): RunTests {
  let leftMs = RUNS_PER_PIECE * sandbox.timeoutSeconds * 1_000;
  return async (edits, files) => {
    if (leftMs <= 0) throw new Unfinished("The time for running tests was used up.");
    const start = now().getTime();
    const run = await sandbox.test(unpack, edits, files);
    leftMs -= now().getTime() - start;
    if (run.result === "broken") throw new Unfinished("The sandbox could not run the tests.", run.output);
    return run;
  };
}
