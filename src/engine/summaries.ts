import { setImmediate } from "node:timers/promises";
import type { Store, Stored } from "../adapters/store/port.ts";

/** Makes what a list or a figure needs of a document. It must depend on nothing else, and its result is shared. */
export type Summarise<T> = (stored: Stored) => T;

type Known = Map<string, { version: number; summary: unknown }>;
type Memory = { kinds: WeakMap<Summarise<unknown>, Map<string, Known>>; turn: Promise<unknown> };

/** SQLite answers on the server's only thread, so each of these is a few milliseconds' work. */
const VERSIONS_AT_ONCE = 1_000;
const VALUES_AT_ONCE = 40;

const MEMORIES = new WeakMap<Store, Memory>();

/**
 * A summary of each document under a prefix, by key. Only a document whose version has changed since the last call
 * with this store and this function is read again, so the answer is current whoever wrote to the store. It is not for
 * documents that are deleted and then made again, whose versions repeat.
 */
export async function summariesUnder<T>(
  store: Store,
  prefix: string,
  summarise: Summarise<T>,
  isWanted = (_key: string) => true,
): Promise<Map<string, T>> {
  const memory = kept(MEMORIES, store, () => ({ kinds: new WeakMap(), turn: Promise.resolve() }));
  const prefixes = kept(memory.kinds, summarise, () => new Map());
  const known = kept(prefixes, prefix, (): Known => new Map());
  const gone = new Set(known.keys());
  const all = new Map<string, T>();

  const readPage = async (after: string | undefined) => {
    const { entries, next } = await store.list(prefix, { after, limit: VERSIONS_AT_ONCE, skipsValues: true });
    const isStale = ({ key, version }: Stored) => isWanted(key) && known.get(key)?.version !== version;
    for (const run of runsOf(entries, isStale, after)) {
      for (const stored of await valuesOf(store, prefix, run)) {
        known.set(stored.key, { version: stored.version, summary: summarise(stored) });
      }
      await setImmediate();
    }
    for (const { key } of entries) {
      gone.delete(key);
      const found = known.get(key);
      if (found && isWanted(key)) all.set(key, found.summary as T);
    }
    await setImmediate();
    return next;
  };

  let after: string | undefined;
  do {
    // Callers take turns, so that they share the work and hold one of a database's connections between them.
    const page = memory.turn.then(() => readPage(after));
    memory.turn = page.catch(() => {});
    after = await page;
  } while (after !== undefined);
  for (const key of gone) known.delete(key);
  return all;
}

/** Entries that follow one another, and the key before them. */
type Run = { after: string | undefined; entries: Stored[] };

function runsOf(entries: Stored[], isStale: (one: Stored) => boolean, first: string | undefined): Run[] {
  const runs: Run[] = [];
  let after = first;
  for (const entry of entries) {
    const last = runs.at(-1);
    if (isStale(entry)) {
      const follows = last && last.entries.at(-1)?.key === after && last.entries.length < VALUES_AT_ONCE;
      if (follows) last.entries.push(entry);
      else runs.push({ after, entries: [entry] });
    }
    after = entry.key;
  }
  return runs;
}

async function valuesOf(store: Store, prefix: string, { after, entries }: Run): Promise<Stored[]> {
  if (entries.every(({ value }) => value !== undefined)) return entries;
  const listed =
    entries.length > 1 ? (await store.list(prefix, { after, limit: entries.length })).entries : [];
  const values: Stored[] = [];
  for (const { key } of entries) {
    // A document that was added meanwhile pushes another out of the listing.
    const stored = listed.find((one) => one.key === key) ?? (await store.get(key));
    if (stored) values.push(stored);
  }
  return values;
}

function kept<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}
