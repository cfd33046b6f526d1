// Runs the built binary at the usual size and at ten times it, then past the limit under a small heap.
// Exits with 1 if a cost grows faster than linearly or a result is wrong.
// Usage: npm run bench:limits [-- part of a row's name]
import { messageOf } from "../src/domain/errors.ts";
import { DIMENSIONS } from "./limits/dimensions.ts";
import type { Measured } from "./limits/measure.ts";
import { REFUSALS } from "./limits/refusals.ts";

type Cost = Pick<Measured, "cpuMs" | "peakMiB">;

const ROUNDS = 3;
const MOST_GROWTH = 12;
/** A net cost below these is noise, and would make any ratio look large. */
const NOISE = { cpuMs: 100, peakMiB: 10 };

async function row(name: string, run: () => Promise<{ isMet: boolean; figures: string }>): Promise<void> {
  if (!name.includes(process.argv[2] ?? "")) return;
  const { isMet, figures } = await run().catch((error) => ({ isMet: false, figures: messageOf(error) }));
  console.log(`${isMet ? "ok    " : "MISSED"} ${name}: ${figures}`);
  if (!isMet) process.exitCode = 1;
}

const costOf = ({ cpuMs, peakMiB }: Cost) => `${(cpuMs / 1000).toFixed(1)} s, ${Math.round(peakMiB)} MiB`;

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

for (const { name, usual, run } of DIMENSIONS) {
  await row(name, async () => {
    const [least, one, ten] = await cheapest(run, [2, usual, usual * 10]);
    const growth = (cost: keyof Cost) =>
      Math.max(ten[cost] - least[cost], NOISE[cost]) / Math.max(one[cost] - least[cost], NOISE[cost]);
    const [time, memory] = [growth("cpuMs"), growth("peakMiB")];
    return {
      isMet: time <= MOST_GROWTH && memory <= MOST_GROWTH,
      figures: `CPU ×${time.toFixed(1)}, memory ×${memory.toFixed(1)} (${usual}: ${costOf(one)}; ${usual * 10}: ${costOf(ten)})`,
    };
  });
}
for (const { name, run } of REFUSALS) {
  await row(name, async () => ({ isMet: true, figures: costOf(await run()) }));
}
