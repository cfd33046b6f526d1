// Runs the built binary at the usual size and at ten times it, then past the limit under a small heap.
// Both sizes are net of a tiny input: the least CPU time and peak memory of 5 runs. A net cost under 100 ms
// or 10 MiB counts as that much, and ratios near that floor are noisy enough to miss the target in some
// runs. Refusals run with a heap of 256 MiB.
import type { Figure } from "./figures.ts";
import { DIMENSIONS } from "./limits/dimensions.ts";
import type { Measured } from "./limits/measure.ts";
import { REFUSALS } from "./limits/refusals.ts";

type Cost = Pick<Measured, "cpuMs" | "peakMiB">;

const ROUNDS = 5;
const MOST_GROWTH = 12;
/** A net cost below these is noise, and would make any ratio look large. */
const NOISE = { cpuMs: 100, peakMiB: 10 };

/** The sizes take turns, so that other load falls on all alike. */
async function cheapest(run: (size: number) => Promise<Cost>, sizes: [number, number, number]) {
  const unknown = () => ({ cpuMs: Number.POSITIVE_INFINITY, peakMiB: Number.POSITIVE_INFINITY });
  const least: [Cost, Cost, Cost] = [unknown(), unknown(), unknown()];
  for (let round = 0; round < ROUNDS; round++) {
    for (const index of [0, 1, 2] as const) {
      const { cpuMs, peakMiB } = await run(sizes[index]);
      least[index] = {
        cpuMs: Math.min(cpuMs, least[index].cpuMs),
        peakMiB: Math.min(peakMiB, least[index].peakMiB),
      };
    }
  }
  return least;
}

export async function* limits(): AsyncIterable<Figure> {
  for (const { name, usual, run } of DIMENSIONS) {
    const [least, one, ten] = await cheapest(run, [2, usual, usual * 10]);
    for (const [cost, what, unit] of [
      ["cpuMs", "CPU", "ms"],
      ["peakMiB", "memory", "MiB"],
    ] as const) {
      const net = (measured: Cost) => Math.max(measured[cost] - least[cost], NOISE[cost]);
      yield {
        name: `${name}, ${(usual * 10).toLocaleString("en")}: ${what}`,
        value: net(ten),
        unit,
        baseline: ["a tenth", net(one)],
        target: ["ratio", "at most", MOST_GROWTH],
      };
    }
  }
  for (const { name, run } of REFUSALS)
    yield { name: `${name}: CPU`, value: (await run()).cpuMs, unit: "ms" };
}
