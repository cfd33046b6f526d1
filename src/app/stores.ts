import type { Forge } from "../adapters/forge/port.ts";
import { GIT_REF, NoSuchStore, storeFromEnv } from "../adapters/store/from-env.ts";
import type { Store } from "../adapters/store/port.ts";
import type { Host } from "./host.ts";
import { progress } from "./output.ts";

/** Gives a repository's store. With no forge at hand, it gives the one that all repositories share. */
type StoreOf = (forge: Forge | undefined) => Promise<Store>;
type Work<T> = (storeOf: StoreOf) => Promise<T>;
type Opening = { dryRun?: boolean; mustExist?: boolean };

const settingOf = ({ env }: Host) => env.REEVE_STORE?.trim() || undefined;

/** Whether it takes the forge to find a repository's store. */
export function mayUseRef(host: Host): boolean {
  return [undefined, GIT_REF].includes(settingOf(host));
}

/** Opens each store once, says which it is, and closes it after `work`. */
export function withStores<T>(host: Host, options: Opening, work: Work<T>): Promise<T> {
  return withLazyStores(host, options, async (storeOf) => {
    // A wrong setting is reported before any other work.
    if (!mayUseRef(host)) await storeOf(undefined);
    return work(storeOf);
  });
}

/** For a cache, which is not worth a write to the repository: the default store stands in for a git ref. */
export function withCacheStore<T>(host: Host, work: (open: () => Promise<Store>) => Promise<T>): Promise<T> {
  const env = settingOf(host) === GIT_REF ? { ...host.env, REEVE_STORE: undefined } : host.env;
  return withLazyStores({ ...host, env }, { isQuiet: true }, (storeOf) => work(() => storeOf(undefined)));
}

async function withLazyStores<T>(
  host: Host,
  { dryRun, mustExist, isQuiet }: Opening & { isQuiet?: boolean },
  work: Work<T>,
): Promise<T> {
  const opened = new Map<string, Promise<Store>>();
  const open = (name: string, setting: string | undefined, forge?: Forge) => {
    const store =
      opened.get(name) ??
      storeFromEnv({ ...host.env, REEVE_STORE: setting }, host.cwd, { forge, dryRun, mustExist }).then(
        (one) => {
          if (!isQuiet) progress(host, `Store: ${one.description}`);
          return one;
        },
        (error: unknown) => {
          // A watcher tries again at its next pass.
          opened.delete(name);
          throw error;
        },
      );
    opened.set(name, store);
    return store;
  };
  const storeOf: StoreOf = async (forge) =>
    forge && (await usesRef(host, forge))
      ? open(`${forge.host}/${forge.repository.id}`, GIT_REF, forge)
      : open("shared", settingOf(host));
  try {
    return await work(storeOf);
  } finally {
    await closeAll([...opened.values()]);
  }
}

/** One repository's store, or the shared one, for the length of `work`. */
export function withStore<T>(host: Host, work: (store: Store) => Promise<T>, forge?: Forge): Promise<T> {
  return withStores(host, {}, async (storeOf) => work(await storeOf(forge)));
}

/** Reads from a repository's store, or the shared one, without making one. Undefined if there is none. */
export async function readIfStored<T>(
  host: Host,
  forge: Forge | undefined,
  read: (store: Store) => Promise<T>,
) {
  if (!forge && settingOf(host) === GIT_REF) return undefined;
  const env = forge && (await usesRef(host, forge)) ? { ...host.env, REEVE_STORE: GIT_REF } : host.env;
  const store = await storeFromEnv(env, host.cwd, { forge, dryRun: true, mustExist: true }).catch(
    (error: unknown) => {
      if (!(error instanceof NoSuchStore)) throw error;
    },
  );
  try {
    return store ? await read(store) : undefined;
  } finally {
    await store?.close();
  }
}

async function usesRef(host: Host, forge: Forge): Promise<boolean> {
  const setting = settingOf(host);
  return setting === undefined ? (await forge.stateRef?.tip()) !== undefined : setting === GIT_REF;
}

/** One that cannot save keeps no other from saving. */
async function closeAll(stores: Promise<Store>[]): Promise<void> {
  const closings = await Promise.allSettled(stores.map(async (store) => (await store).close()));
  for (const closing of closings) if (closing.status === "rejected") throw closing.reason;
}
