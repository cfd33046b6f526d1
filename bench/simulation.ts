// Runs seeded histories of the real loop on every core, and exits with 1 if one breaks a rule.
// Usage: npm run bench:simulation -- [--histories N] [--from SEED] [--threads N] [--without GUARD] [--seed SEED]
// The guards are in test/simulation/guards.ts. A run also fails if some kind of act, fault or outcome never
// occurred. Any change to the loop's calls gives each seed a new history, so a fault found here needs a
// plain test of its own.
//
// To run it on 0.1.0, export commit c63bdcc and copy in this file, test/support/scripted-model/comments.ts
// and test/simulation/ from commit c99f334. Keep the old worker.ts and queue.ts, have the worker take `poll
// again` for a `poll`, and define LEASES in src/store/port.ts.
import { fork } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { neverSeen } from "../test/simulation/coverage.ts";
import { GUARDS } from "../test/simulation/guards.ts";
import { addCounts, type Counts } from "../test/simulation/journal.ts";
import { explain, type Failure, simulate } from "../test/simulation/run.ts";

const BATCH = 1_000;
/** Fewer histories than this may miss a rare kind by chance. */
const ENOUGH_FOR_COVERAGE = 300;

const text = { type: "string" } as const;
const { values } = parseArgs({
  options: { histories: text, from: text, seed: text, threads: text, without: text },
});

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

function whole(name: keyof typeof values, otherwise: number): number {
  const value = Number(values[name] ?? otherwise);
  return Number.isInteger(value) && value > 0 ? value : refuse(`--${name} takes a whole number above 0.`);
}

const [from, histories, seed] = [whole("from", 1), whole("histories", 100_000), whole("seed", 1)];
const threads = whole("threads", availableParallelism());
const { without } = values;
if (without !== undefined && !Object.hasOwn(GUARDS, without))
  refuse(`--without takes one of: ${Object.keys(GUARDS).join(", ")}.`);

async function tellOne(): Promise<boolean> {
  const { traces, failures } = await simulate({ from: seed, histories: 1, isTraced: true, without });
  console.log(traces[0].join("\n"));
  return failures.length === 0;
}

async function runAll(): Promise<boolean> {
  const counts: Counts = {};
  const failures: Failure[] = [];
  const failed = () => new Set(failures.map(({ seed }) => seed)).size;
  const size = Math.min(BATCH, Math.ceil(histories / threads));
  let [begun, ended, cpuMs] = [0, 0, 0];
  async function takeBatches() {
    const child = fork(new URL("./simulation-worker.ts", import.meta.url));
    child.once("exit", (code) => code === 0 || refuse("A process of the simulation has crashed."));
    while (begun < histories) {
      const batch = { from: from + begun, histories: Math.min(size, histories - begun), without };
      begun += batch.histories;
      child.send(batch);
      const [found] = await once(child, "message");
      cpuMs += found.cpuMs;
      addCounts(counts, found.counts);
      failures.push(...found.failures);
      for (const { rule } of found.failures) addCounts(counts, { [`breach: ${rule}`]: 1 });
      ended += found.histories;
      for (const { seed, rule, detail } of found.failures) console.log(`seed ${seed}: ${rule}: ${detail}`);
      console.error(`${ended} of ${histories} histories, ${failed()} failed`);
    }
    child.disconnect();
  }
  await Promise.all(Array.from({ length: threads }, takeBatches));

  for (const kind of Object.keys(counts).sort()) console.log(`${String(counts[kind]).padStart(8)}  ${kind}`);
  const [first] = failures.sort((one, other) => one.seed - other.seed);
  if (first) console.log(`\n${await explain(first, without)}\n`);
  const missing = histories < ENOUGH_FOR_COVERAGE ? [] : neverSeen(counts);
  for (const kind of missing) console.log(`never happened: ${kind}`);
  const each = (cpuMs / histories).toFixed(1);
  console.log(`${histories} histories from seed ${from}: ${failed()} failed. ${each} ms of CPU each.`);
  return failures.length + missing.length === 0;
}

process.exitCode = (await (values.seed ? tellOne() : runAll())) ? 0 : 1;
