// One of the processes that `simulation.ts` hands its batches to.
import { type Batch, simulate } from "../test/simulation/run.ts";

process.on("message", async (batch: Batch) => {
  const before = process.cpuUsage();
  const found = await simulate(batch);
  const { user, system } = process.cpuUsage(before);
  process.send?.({ ...found, cpuMs: (user + system) / 1_000 });
});
