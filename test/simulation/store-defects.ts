import { LEASES, type Store } from "../../src/adapters/store/port.ts";

type Defect = (store: Store, worker: string) => Store;

/** Each worker has such documents to itself. */
const unshared =
  (keys: RegExp): Defect =>
  (store, worker) => {
    const own = (key: string) => (keys.test(key) ? `${worker}/${key}` : key);
    return {
      ...store,
      get: (key) => store.get(own(key)),
      put: (key, value, expected) => store.put(own(key), value, expected),
    };
  };

/** A model call is in the day's spending only once it has been answered. */
const forgetsReservations: Defect = (store) => ({
  ...store,
  put(key, value, expected) {
    if (!key.includes("/spend/")) return store.put(key, value, expected);
    const day = value as { entries: Record<string, { state: string }> };
    const kept = Object.entries(day.entries).filter(([, { state }]) => state !== "reserved");
    return store.put(key, { ...day, entries: Object.fromEntries(kept) }, expected);
  },
});

function renumbered(key: string, value: unknown, change: (number: number) => number): unknown {
  if (!key.includes("/trust/account/")) return value;
  const account = value as { history: { entries: { number: number }[] } };
  const entries = account.history.entries.map((entry) => ({ ...entry, number: change(entry.number) }));
  return { ...account, history: { ...account.history, entries } };
}

/** Trust entries read back under negative numbers, so Reeve cannot tell which pull requests it has counted. */
const hidesTrustKeys: Defect = (store) => ({
  ...store,
  async get(key) {
    const stored = await store.get(key);
    return stored && { ...stored, value: renumbered(key, stored.value, (number) => -number) };
  },
  put: (key, value, expected) => store.put(key, renumbered(key, value, Math.abs), expected),
});

/** A pull request's record keeps only its newest exchange. */
const forgetsExchanges: Defect = (store) => ({
  ...store,
  put(key, value, expected) {
    const { discussion } = value as { discussion?: { exchanges: unknown[] } };
    const forgetful = discussion && {
      discussion: { ...discussion, exchanges: discussion.exchanges.slice(-1) },
    };
    return store.put(key, { ...(value as object), ...forgetful }, expected);
  },
});

/** By the guard that each defeats. */
export const STORE_DEFECTS: Record<string, Defect> = {
  leases: unshared(new RegExp(`^${LEASES}`)),
  "merge-locks": unshared(new RegExp(`^${LEASES}|/merges$`)),
  "budget-reservation": forgetsReservations,
  "answer-caps": forgetsExchanges,
  "trust-key": hidesTrustKeys,
};
