import { setImmediate } from "node:timers/promises";
import { secretlintSecrets } from "../../src/text/secretlint.ts";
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
type Findings = { histories: number; counts: Counts; failures: Failure[]; traces: string[][] };

export async function simulate({ from, histories, isTraced, without, leaning, stopAt }: Batch) {
  // The scheduler waits for no module loader, so what the loop loads on demand is loaded first.
  await secretlintSecrets("secret");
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

/** The history's trace, then its seed, its breach and the command that tells it again. */
export async function explain({ seed, rule, detail }: Failure, without?: string) {
  const { traces } = await simulate({ from: seed, histories: 1, isTraced: true, without });
  const again = `npm run bench:simulation -- --seed ${seed}${without ? ` --without ${without}` : ""}`;
  return [...traces[0], "", `Seed ${seed} breaks "${rule}": ${detail}`, `Run it again: ${again}`].join("\n");
}
