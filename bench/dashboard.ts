// The dashboard's pages over 10,000 pull requests, 10,000 issues and 2,000 contributors, on SQLite and PostgreSQL.
// The pull requests' records are of 6 to 40 kB, grown from ones that 0.1.0 wrote, and 3,000 are open. Times
// are medians of 5 views by the clock, in one process. A webhook's wait is the event loop's longest delay.
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { Store } from "../src/adapters/store/port.ts";
import { openPostgresStore } from "../src/adapters/store/postgres.ts";
import { openSqliteStore } from "../src/adapters/store/sqlite.ts";
import { storedUnder } from "../src/engine/documents.ts";
import { dashboard, warmUp } from "../src/hosts/server/dashboard/app.ts";
import { SECTIONS } from "../src/hosts/server/dashboard/pages/sections.ts";
import { createMask } from "../src/text/secrets.ts";
import { fillStore, SCOPE } from "../test/support/large-store.ts";
import { startPostgres } from "../test/support/postgres.ts";
import { type Figure, median } from "./figures.ts";
import { aFolder } from "./scratch.ts";

const SIZE = { pulls: 10_000, issues: 10_000, people: 2_000, isOpen: (number: number) => number > 7_000 };
const ADDRESSES = [
  ...Object.keys(SECTIONS),
  "/pulls?state=all&page=250",
  "/pulls?state=all&q=parser",
  "/contributors?standing=neutral",
  `/pulls/5000?repo=${SCOPE}`,
];

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function heapInUse(): number {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  return process.memoryUsage().heapUsed / 1e6;
}

/** Each call of `open` is a new start: nothing is in memory. */
async function* figuresOn(kind: string, open: () => Promise<Store>): AsyncIterable<Figure> {
  const stores: Store[] = [];
  const start = async () => {
    const store = await open();
    stores.push(store);
    const pages = dashboard({ store, now: () => new Date(), mask: createMask([]) });
    const view = async (address: string) => {
      const response = await pages.request(address);
      const page = await response.text();
      if (!response.ok || page.includes("could not be read"))
        throw new Error(`${address} failed on ${kind}.`);
      return page;
    };
    return { store, pages, view };
  };
  try {
    const { store, pages, view } = await start();
    await fillStore(store, aFolder(), SIZE);
    const whole = await timed(async () => {
      for await (const _ of storedUnder(store, SCOPE));
    });
    const before = heapInUse();
    const timing = { unit: "ms", baseline: ["reading every record", whole] } satisfies Partial<Figure>;
    yield { ...timing, name: `${kind}: reading ahead at the start`, value: await timed(() => warmUp(pages)) };

    yield {
      name: `${kind}: memory that the lists and the figures keep`,
      unit: "MB",
      value: heapInUse() - before,
    };

    const delays = monitorEventLoopDelay({ resolution: 1 });
    delays.enable();
    for (const address of ADDRESSES) {
      const first = await timed(() => view(address));
      if (address.includes("q=")) yield { ...timing, name: `${kind}: the first search`, value: first };
      const times = [first];
      while (times.length < 5) times.push(await setTimeout(5).then(() => timed(() => view(address))));
      yield { ...timing, name: `${kind}: ${address}`, value: median(times), target: ["ratio", "under", 0.5] };
    }
    if (!(await view("/pulls?state=all")).includes("10,000 pull requests"))
      throw new Error("Some are missing.");

    const cold = await start();
    const [value] = await Promise.all([timed(() => cold.view("/")), warmUp(cold.pages)]);
    yield { ...timing, name: `${kind}: Today, asked for at the very start`, value };
    delays.disable();
    yield {
      ...timing,
      name: `${kind}: the longest that a webhook would wait`,
      value: delays.max / 1e6,
      target: ["ratio", "under", 0.25],
    };
  } finally {
    await Promise.all(stores.map((store) => store.close()));
  }
}

export async function* dashboardPages(): AsyncIterable<Figure> {
  const path = join(aFolder(), "reeve.db");
  yield* figuresOn("SQLite", async () => openSqliteStore(path));
  const server = await startPostgres();
  try {
    const url = await server.createDatabase();
    yield* figuresOn("PostgreSQL", () => openPostgresStore(url));
  } finally {
    await server.stop();
  }
}
