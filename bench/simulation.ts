// Runs seeded histories of the real loop on every core, and exits with 1 if one breaks a rule.
// Usage: npm run bench:simulation -- [--histories N] [--from SEED] [--threads N] [--without GUARD] [--seed SEED]
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { neverSeen } from "../test/simulation/coverage.ts";
import { GUARDS } from "../test/simulation/guards.ts";
import { addCounts, type Counts } from "../test/simulation/journal.ts";
import { explain, type Simulator, startSimulator } from "../test/simulation/run.ts";
import type { Failure } from "../test/simulation/thread.ts";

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
const threads = values.seed ? 1 : whole("threads", availableParallelism());
const { without } = values;
if (without !== undefined && !Object.hasOwn(GUARDS, without))
  refuse(`--without takes one of: ${Object.keys(GUARDS).join(", ")}.`);
const guards = without ? { [without]: GUARDS[without] } : {};
const simulators = await Promise.all(Array.from({ length: threads }, () => startSimulator(guards)));

async function tellOne(): Promise<boolean> {
  const { traces, failures } = await simulators[0].run({ from: seed, histories: 1, isTraced: true, without });
  console.log(traces[0].join("\n"));
  return failures.length === 0;
}

async function runAll(): Promise<boolean> {
  const counts: Counts = {};
  const failures: Failure[] = [];
  const failed = () => new Set(failures.map(({ seed }) => seed)).size;
  const size = Math.min(BATCH, Math.ceil(histories / threads));
  let [begun, ended] = [0, 0];
  async function takeBatches(simulator: Simulator) {
    while (begun < histories) {
      const batch = { from: from + begun, histories: Math.min(size, histories - begun), without };
      begun += batch.histories;
      const found = await simulator.run(batch);
      addCounts(counts, found.counts);
      failures.push(...found.failures);
      for (const { rule } of found.failures) addCounts(counts, { [`breach: ${rule}`]: 1 });
      ended += found.histories;
      for (const { seed, rule, detail } of found.failures) console.log(`seed ${seed}: ${rule}: ${detail}`);
      console.error(`${ended} of ${histories} histories, ${failed()} failed`);
    }
  }
  const before = process.cpuUsage();
  await Promise.all(simulators.map(takeBatches));
  const { user, system } = process.cpuUsage(before);

  for (const kind of Object.keys(counts).sort()) console.log(`${String(counts[kind]).padStart(8)}  ${kind}`);
  const [first] = failures.sort((one, other) => one.seed - other.seed);
  if (first) console.log(`\n${await explain(simulators[0], first, without)}\n`);
  const missing = histories < ENOUGH_FOR_COVERAGE ? [] : neverSeen(counts);
  for (const kind of missing) console.log(`never happened: ${kind}`);
  const each = ((user + system) / 1_000 / histories).toFixed(1);
  console.log(`${histories} histories from seed ${from}: ${failed()} failed. ${each} ms of CPU each.`);
  return failures.length + missing.length === 0;
}

try {
  process.exitCode = (await (values.seed ? tellOne() : runAll())) ? 0 : 1;
} finally {
  await Promise.all(simulators.map(({ stop }) => stop()));
}
