import { once } from "node:events";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { Rolldown } from "tsdown";
import type { Guard, Switch } from "./guards.ts";
import type { Batch, Failure, Findings } from "./thread.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A thread that runs one batch at a time. */
export type Simulator = { run(batch: Batch): Promise<Findings>; stop(): Promise<void> };

export const switchesOf = (guards: Record<string, Guard>) =>
  Object.entries(guards).flatMap(([name, { source }]): [string, Switch][] =>
    source ? [[name, source]] : [],
  );

/** Puts each guard behind a switch, so that one warm thread can do without any of them. */
export function withSwitches(source: string, guards: [string, Switch][]): string {
  return guards.reduce((text, [name, guard]) => {
    const parts = text.split(guard.text);
    if (parts.length !== 2) throw new Error(`${guard.file} no longer holds this exactly once: ${guard.text}`);
    return parts.join(`(globalThis.withoutGuard === "${name}" ? (${guard.instead}) : (${guard.text}))`);
  }, source);
}

/** Bundles the product with the simulation, and starts a thread on it. */
export async function startSimulator(guards: Record<string, Guard>): Promise<Simulator> {
  const guardsIn = (path: string) => switchesOf(guards).filter(([, { file }]) => join(ROOT, file) === path);
  const bundle = await Rolldown.rolldown({
    input: join(ROOT, "test/simulation/thread.ts"),
    platform: "node",
    // What the product imports late is bundled too, since the scheduler waits for no loader.
    external: (id) => !id.startsWith(".") && !isAbsolute(id) && !id.startsWith("@secretlint/"),
    plugins: [{ name: "guards", transform: (source, path) => withSwitches(source, guardsIn(path)) }],
  });
  const folder = mkdtempSync(join(tmpdir(), "reeve-simulation-"));
  const file = join(folder, "thread.mjs");
  await bundle.write({ file, codeSplitting: false });
  await bundle.close();
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"), "junction");
  const thread = new Worker(file, { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 96 } });
  return {
    async run(batch) {
      thread.postMessage(batch);
      return (await once(thread, "message"))[0];
    },
    async stop() {
      await thread.terminate();
      rmSync(folder, { recursive: true });
    },
  };
}

/** The history's trace, then its seed, its breach and the command that tells it again. */
export async function explain(simulator: Simulator, { seed, rule, detail }: Failure, without?: string) {
  const { traces } = await simulator.run({ from: seed, histories: 1, isTraced: true, without });
  const again = `npm run bench:simulation -- --seed ${seed}${without ? ` --without ${without}` : ""}`;
  return [...traces[0], "", `Seed ${seed} breaks "${rule}": ${detail}`, `Run it again: ${again}`].join("\n");
}
