import { createHash } from "node:crypto";
import { ServiceError, UsageError } from "../../domain/errors.ts";
import { isState, type Store, type Stored } from "./port.ts";

/** Each key with a digest of its value, so that no store's documents have to fit in memory. */
type Index = Map<string, { digest: string; version: number }>;

export type Copied = { from: string; to: string; documents: number; written: number; removed: number };

/**
 * Makes the target hold exactly the source's documents, or those under `prefixes`. The target is opened twice: a store may hold
 * writes back until it is closed, and only a new reader shows what was really kept.
 */
export async function copyStore(
  source: Store,
  openTarget: () => Promise<Store>,
  { force, prefixes = [""] }: { force: boolean; prefixes?: string[] | undefined },
): Promise<Copied> {
  const { sent, ...counts } = await using(openTarget, async (target) => {
    const held = await indexOf(target);
    if (held.size > 0) refuseLoss(await indexOf(source, prefixes), held, target, force);
    return mirror(everything(source, prefixes), target, held);
  });
  return using(openTarget, async (target) => {
    const kept = await indexOf(target);
    const [wrong] = [...unmatched(sent, kept), ...unmatched(kept, sent)];
    if (wrong === undefined) {
      return { from: source.description, to: target.description, documents: sent.size, ...counts };
    }
    const message = `The copy (${target.description}) reads back differently at ${wrong}. Stop whatever else writes to it, and copy again with --force.`;
    throw new ServiceError({ message, transient: true });
  });
}

/** A target that holds only a part of the source, as after an interrupted copy, loses nothing. */
function refuseLoss(offered: Index, held: Index, target: Store, force: boolean): void {
  const place = target.description;
  if (offered.size === 0) {
    const cure = "Check the order: the source comes first.";
    throw new UsageError({ place, problem: "it holds documents, and the source has none", cure });
  }
  const lost = unmatched(held, offered);
  if (force || lost.length === 0) return;
  const extra = lost.filter((key) => !offered.has(key)).length;
  throw new UsageError({
    place,
    problem: `it holds other documents than the source, such as ${lost[0]}`,
    cure: `Copy to a new store, or add --force to overwrite ${lost.length - extra} and remove ${extra}.`,
  });
}

async function mirror(source: AsyncIterable<Stored>, target: Store, held: Index) {
  const sent: Index = new Map();
  let written = 0;
  for await (const { key, value, version } of source) {
    const digest = digestOf(value);
    sent.set(key, { digest, version });
    if (held.get(key)?.digest === digest) continue;
    await target.put(key, value, held.get(key)?.version);
    written++;
  }
  const extra = [...held].filter(([key]) => !sent.has(key));
  for (const [key, { version }] of extra) await target.delete(key, version);
  return { sent, written, removed: extra.length };
}

/** The keys of `one` that `other` lacks, or has with another value. */
function unmatched(one: Index, other: Index): string[] {
  return [...one].filter(([key, { digest }]) => other.get(key)?.digest !== digest).map(([key]) => key);
}

async function indexOf(store: Store, prefixes = [""]): Promise<Index> {
  const index: Index = new Map();
  for await (const { key, value, version } of everything(store, prefixes)) {
    index.set(key, { digest: digestOf(value), version });
  }
  return index;
}

async function* everything(store: Store, prefixes: string[]): AsyncGenerator<Stored> {
  let after: string | undefined;
  do {
    const page = await store.list("", { after });
    yield* page.entries.filter(
      ({ key }) => isState(key) && prefixes.some((prefix) => key.startsWith(prefix)),
    );
    after = page.next;
  } while (after !== undefined);
}

function digestOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("base64");
}

async function using<T>(open: () => Promise<Store>, work: (store: Store) => Promise<T>): Promise<T> {
  const store = await open();
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}
