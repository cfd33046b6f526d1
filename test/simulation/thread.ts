// The entry of the bundle, which runs in a thread of its own.
import { setImmediate } from "node:timers/promises";
import { parentPort } from "node:worker_threads";
import { History } from "./history.ts";
import { addCounts, type Breach, type Counts } from "./journal.ts";

export type Batch = {
  from: number;
  histories: number;
  isTraced?: boolean;
  /** The name of the guard to do without. */
  without?: string;
  /** Ends the batch at the first breach that matches. */
  stopAt?: RegExp;
};
export type Failure = Breach & { seed: number };
export type Findings = { histories: number; counts: Counts; failures: Failure[]; traces: string[][] };

async function run({ from, histories, isTraced, without, stopAt }: Batch): Promise<Findings> {
  Object.assign(globalThis, { withoutGuard: without });
  const findings: Findings = { histories: 0, counts: {}, failures: [], traces: [] };
  for (let seed = from; seed < from + histories; seed++) {
    const { counts, breach, trace } = await new History(seed, isTraced).run();
    findings.histories++;
    addCounts(findings.counts, counts);
    if (trace) findings.traces.push(trace);
    if (breach) findings.failures.push({ seed, ...breach });
    if (breach && stopAt?.test(`${breach.rule}: ${breach.detail}`)) break;
    await setImmediate();
  }
  return findings;
}

parentPort?.on("message", async (batch: Batch) => parentPort?.postMessage(await run(batch)));
