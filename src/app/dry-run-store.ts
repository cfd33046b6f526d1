import { z } from "zod";
import { DRY_RUNS, StaleWrite, type Store, type Stored } from "../adapters/store/port.ts";
import { LEDGERS } from "../budget/ledger.ts";
import { Document, type DocumentKind } from "../engine/documents.ts";
import { REPOSITORY } from "../engine/repository-record.ts";
import { scratchStore } from "../engine/scratch-store.ts";
import { ISSUES } from "../issues/record.ts";
import { PULLS } from "../pulls/record.ts";

/** A dry run's own version of a document. It holds while the real one is at version `basis`, where 0 is none. */
export const DryCopy = z.object({ format: z.literal(1), basis: z.number(), value: z.unknown().optional() });
const COPY: DocumentKind<z.infer<typeof DryCopy>> = { schema: DryCopy, empty: { format: 1, basis: -1 } };

const kindOf = (key: string) => key.split("/")[2];

/**
 * The store as a dry run, or a command that only reads, sees it. Nothing that they write reaches what a live
 * run decides from, since they may have another policy, model or token. Only their spend is real. Their
 * records of items are kept apart, so that the next dry run need not pay again, and the rest is forgotten.
 *
 * With `prefersLive`, a dry run's record shows only where no live run has one.
 */
export function dryRunStore(store: Store, { prefersLive = false } = {}): Store {
  // A store that holds writes back saves none of a dry run's.
  if (store.flush) return store;
  const memory = scratchStore();
  const isKept = (key: string) => kindOf(key) === PULLS || kindOf(key) === ISSUES;

  async function look(key: string) {
    const document = new Document(isKept(key) ? store : memory, DRY_RUNS + key, COPY);
    const [live, copy] = [await store.get(key), await document.load()];
    const basis = live?.version ?? 0;
    const isCurrent = copy.value.basis === basis && !(prefersLive && live && isKept(key));
    const { value } = copy.value;
    // Below zero, a copy's version is never taken for the real document's.
    const copied = value === undefined ? undefined : { key, version: -(copy.version ?? 0), value };
    return {
      seen: isCurrent ? copied : live,
      replace: async (value: unknown) =>
        -((await document.save(copy, { format: 1, basis, value })).version ?? 0),
    };
  }

  async function write(key: string, value: unknown, expected: number | undefined): Promise<number> {
    const { seen, replace } = await look(key);
    if (seen?.version !== expected) throw new StaleWrite(key);
    return replace(value);
  }

  return {
    description: store.description,
    get: async (key) => (await look(key)).seen,
    put(key, value, expected) {
      // A repository's first record holds only its name, by which `stats` finds the spend.
      const isReal = kindOf(key) === LEDGERS || (kindOf(key) === REPOSITORY && expected === undefined);
      return isReal ? store.put(key, value, expected) : write(key, value, expected);
    },
    delete: async (key, expected) => void (await write(key, undefined, expected)),
    async list(prefix, page = {}) {
      const { entries, next } = await store.list(prefix, page);
      const found = new Map<string, Stored | undefined>(entries.map((entry) => [entry.key, entry]));
      for (const copy of (await memory.list(DRY_RUNS + prefix, { after: DRY_RUNS + (page.after ?? "") }))
        .entries) {
        const key = copy.key.slice(DRY_RUNS.length);
        if (next === undefined || key <= next) found.set(key, (await look(key)).seen);
      }
      const seen = [...found.values()].filter((entry) => entry !== undefined);
      return { entries: seen.sort((one, other) => (one.key < other.key ? -1 : 1)), next };
    },
    close: () => store.close(),
  };
}
