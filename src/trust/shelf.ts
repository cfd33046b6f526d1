import type { Forge } from "../adapters/forge/port.ts";
import type { Store } from "../adapters/store/port.ts";
import { Document, storedUnder } from "../engine/documents.ts";
import { REPOSITORY, REPOSITORY_RECORD } from "../engine/repository-record.ts";
import type { TrustSettings } from "../policy/trust-settings.ts";
import { Book } from "./book.ts";
import type { Career, Outcome } from "./career.ts";
import type { History } from "./history.ts";
import { NAME } from "./records.ts";
import { undoingsOf } from "./reverts.ts";

/** A repository in a store. Its id is unknown until Reeve has asked the forge. */
export type Place = { store: Store; host: string; slug: string; id: string | undefined };

export function placeOf(store: Store, { host, repository }: Pick<Forge, "host" | "repository">): Place {
  return { store, host, slug: `${repository.owner}/${repository.name}`, id: repository.id };
}

/** No id starts with `@`, and no name holds a colon. */
export const scopeByName = ({ host, slug }: Place) => `${host}/@${slug.toLowerCase().replace("/", ":")}`;

export const nameRecord = (place: Place) =>
  new Document(place.store, `${scopeByName(place)}/trust-name`, NAME);

export function bookAt(place: Place): Book {
  return new Book(place.store, place.id === undefined ? scopeByName(place) : `${place.host}/${place.id}`);
}

/** What the loop has noted of the repository. It is empty if the loop has never run it. */
export async function lastPassAt({ store, host, id }: Place) {
  if (id === undefined) return REPOSITORY_RECORD.empty;
  return (await new Document(store, `${host}/${id}/${REPOSITORY}`, REPOSITORY_RECORD).load()).value;
}

/** Finds a repository's id without the forge, if the store has met it. */
export async function placeByName(store: Store, host: string, slug: string): Promise<Place> {
  const place = { store, host, slug, id: undefined };
  const named = (await nameRecord(place).load()).value;
  if (named.id !== undefined) return { ...place, id: named.id };
  for await (const { key } of storedUnder(store, `${host}/`)) {
    const [, id, kind] = key.split("/");
    if (kind === REPOSITORY && isSameSlug((await lastPassAt({ ...place, id })).slug, slug))
      return { ...place, id };
  }
  return place;
}

const isSameSlug = (one: string | undefined, other: string) => one?.toLowerCase() === other.toLowerCase();

/** Ties the repository's name to its id, and moves over what was held under the name alone. */
export async function adopt(place: Place): Promise<void> {
  const { id } = place;
  if (id === undefined) return;
  await nameRecord(place).amend((record) => (record.id === id ? record : { ...NAME.empty, id }));
  const [held, book] = [bookAt({ ...place, id: undefined }), bookAt(place)];
  for (const login of await held.names("login")) {
    await book.addByLogin(login, (await held.login(login)).waiting);
    await held.erase("login", login);
  }
  for (const account of await held.names("account")) {
    const { login, history } = await held.account(account);
    await book.add({ id: account, login }, history);
    await held.erase("account", account);
  }
}

/** The repositories that this one names and that name it. Their books are only ever read. */
export async function partnersOf(place: Place, { shareWith }: TrustSettings): Promise<Place[]> {
  const partners = new Map<string, Place>();
  for (const slug of shareWith) {
    const { id, sharesWith } = (await nameRecord({ ...place, slug }).load()).value;
    if (id === undefined || id === place.id || !sharesWith.includes(place.slug.toLowerCase())) continue;
    const partner = { ...place, slug, id };
    // After a rename, consent that was given under the old name could never be withdrawn.
    if (isSameSlug((await lastPassAt(partner)).slug ?? slug, slug)) partners.set(id, partner);
  }
  return [...partners.values()];
}

/** A contributor's history here, with the reverts applied and the partners' outcomes added. */
export async function careerOf(
  place: Place,
  partners: Place[],
  { id, history }: { id: string | undefined; history: History },
): Promise<Career> {
  let entries = await outcomesOf(bookAt(place), history);
  for (const partner of partners) {
    if (id === undefined) break;
    const book = bookAt(partner);
    const shared = await outcomesOf(book, (await book.account(id)).history);
    entries = entries.concat(shared.map((outcome) => ({ ...outcome, repository: partner.slug })));
  }
  return { ...history, entries };
}

async function outcomesOf(book: Book, { entries }: History): Promise<Outcome[]> {
  if (entries.length === 0) return [];
  const undoingOf = undoingsOf(await book.reverts());
  return entries.map((entry) => ({ ...entry, undoing: undoingOf(entry) }));
}
