// The entry of the bundle, which runs in a thread of its own.
import { setImmediate } from "node:timers/promises";
import { parentPort } from "node:worker_threads";
import { History } from "./history.ts";
import { addCounts, type Breach, type Counts } from "./journal.ts";
import { leaningOf } from "./settings.ts";

export type Batch = {
  from: number;
  histories: number;
  isTraced?: boolean;
  /** The name of the guard to do without. */
  without?: string;
  /** Passes over the seeds that do not have it. */
  leaning?: string;
  /** Ends the batch at the first breach that matches. */
  stopAt?: RegExp;
};
export type Failure = Breach & { seed: number };
export type Findings = { histories: number; counts: Counts; failures: Failure[]; traces: string[][] };

async function run({ from, histories, isTraced, without, leaning, stopAt }: Batch): Promise<Findings> {
  Object.assign(globalThis, { withoutGuard: without });
  const findings: Findings = { histories: 0, counts: {}, failures: [], traces: [] };
  for (let seed = from; seed < from + histories; seed++) {
    if (leaning && leaningOf(seed) !== leaning) continue;
    const { counts, breaches, trace } = await new History(seed, isTraced, without).run();
    findings.histories++;
    addCounts(findings.counts, counts);
    if (trace) findings.traces.push(trace);
    findings.failures.push(...breaches.map((breach) => ({ seed, ...breach })));
    if (breaches.some(({ rule, detail }) => stopAt?.test(`${rule}: ${detail}`))) break;
    await setImmediate();
  }
  return findings;
}

parentPort?.on("message", async (batch: Batch) => parentPort?.postMessage(await run(batch)));
