import type { Forge } from "../adapters/forge/port.ts";
import type { Store } from "../adapters/store/port.ts";
import { slugOf } from "../domain/pull.ts";
import { storedUnder } from "../engine/documents.ts";
import { REPOSITORY } from "../engine/repository-record.ts";
import { Ledger } from "./ledger.ts";
import { NAME } from "./records.ts";

type Place = { store: Store; forge: Pick<Forge, "host" | "repository"> };

/** For a caller that has opened it before, so that nothing waits under its name. It costs no store call. */
export function reopenLedger({ store, forge: { host, repository } }: Place): Ledger {
  return new Ledger(store, { host, slug: slugOf(repository), id: repository.id });
}

export const openLedger = (place: Place) => adopted(reopenLedger(place));

/** Finds the repository's id without the forge, if the store has met it. */
export async function openLedgerByName(store: Store, host: string, slug: string): Promise<Ledger> {
  const withId = (id: string | undefined) => new Ledger(store, { host, slug, id });
  const named = (await withId(undefined).nameRecord().load()).value;
  if (named.id !== undefined) return adopted(withId(named.id));
  for await (const { key } of storedUnder(store, `${host}/`)) {
    const [, id, kind] = key.split("/");
    if (kind === REPOSITORY && (await withId(id).lastPass()).slug?.toLowerCase() === slug.toLowerCase())
      return adopted(withId(id));
  }
  return withId(undefined);
}

/** Ties the repository's name to its id, and moves over what was imported under the name alone. */
async function adopted(ledger: Ledger): Promise<Ledger> {
  const { store, host, slug, id } = ledger;
  await ledger.nameRecord().amend((record) => (record.id === id ? record : { ...NAME.empty, id }));
  const byName = new Ledger(store, { host, slug });
  for (const login of await byName.names("login")) {
    await ledger.addByLogin(login, (await byName.login(login)).waiting);
    await byName.erase("login", login);
  }
  for (const account of await byName.names("account")) {
    const { login, history } = await byName.account(account);
    await ledger.add({ id: account, login }, history);
    await byName.erase("account", account);
  }
  return ledger;
}
