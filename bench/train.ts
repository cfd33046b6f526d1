// How often CI runs while Reeve merges twenty ready pull requests, in trains and one at a time.
// It is the real loop on the simulation's forge, with no faults. All have passed CI, and the target has
// moved since. The bad one fails only with the target as it is now. Only runs that Reeve starts are counted.
import { Policy } from "../src/policy/schema.ts";
import { ciRunsFor } from "../test/simulation/ci-runs.ts";
import { type Figure, median } from "./figures.ts";

const PULLS = 20;

export async function* train(): AsyncIterable<Figure> {
  const { train } = Policy.parse({ merge: { train: { size: 5 } } }).merge;
  yield {
    name: "CI runs for 20 ready pull requests, in trains of 5",
    value: await ciRunsFor(PULLS, { train }),
    baseline: ["one at a time", await ciRunsFor(PULLS, { train: undefined })],
    target: ["value", "at most", 4],
  };
  const runs: number[] = [];
  for (let badAt = 0; badAt < PULLS; badAt++) runs.push(await ciRunsFor(PULLS, { train, badAt }));
  const most = Math.max(...runs);
  yield {
    name: "With one bad among them, at the worst of its 20 places",
    value: most,
    baseline: ["one at a time", await ciRunsFor(PULLS, { train: undefined, badAt: runs.indexOf(most) })],
    target: ["value", "at most", 10],
  };
  yield { name: "At the median place", value: median(runs) };
}
