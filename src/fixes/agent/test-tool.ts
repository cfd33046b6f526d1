import type { Mask } from "../../text/secrets.ts";
import { shownOutput, shownReasons } from "./briefing.ts";
import type { Patch } from "./patch.ts";
import { type RunTests, withoutFix } from "./proof.ts";

const MAX_RUNS = 6;

const HEADLINES = {
  passed: "The tests passed.",
  failed: "The tests failed.",
  "timed-out": "The tests ran out of time.",
};

/** The agent's own test runs, which are counted over all its tries. A patch that is refused is not run. */
export function testTool(patch: () => Promise<Patch | { refusals: string[] }>, run: RunTests, mask: Mask) {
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
