import type { TrustSettings } from "../policy/trust-settings.ts";
import type { Book } from "./book.ts";
import { contributorsIn } from "./contributors.ts";
import { type History, isBlank } from "./history.ts";
import type { Signed, Statement } from "./portable.ts";
import { standingOf } from "./score.ts";
import { bookAt, careerOf, type Place } from "./shelf.ts";

export async function importHistories(book: Book, histories: Map<string, History>): Promise<void> {
  await checkReadable(book);
  for (const [login, history] of histories) await book.addByLogin(login, history);
}

export async function importReferences(book: Book, { accounts, ...record }: Signed): Promise<void> {
  await checkReadable(book);
  const { issuer, repository, issuedAt, expiresAt } = record;
  for (const { score, ...account } of accounts) {
    await book.add(account, { references: [{ issuer, repository, score, issuedAt, expiresAt }] });
  }
}

/** A damaged document must stop an import before its first write, not halfway. */
async function checkReadable(book: Book): Promise<void> {
  await contributorsIn(book);
}

/** Scores from this repository's own record alone, and the logins that have a record but no known id. */
export async function ownScores(place: Place, settings: TrustSettings, now: Date) {
  const accounts: Statement["accounts"] = [];
  const unbound: string[] = [];
  for (const { id, login, history } of await contributorsIn(bookAt(place))) {
    const own = { ...history, references: [] };
    if (isBlank(own)) continue;
    const { score } = standingOf(await careerOf(place, [], { id, history: own }), settings, now);
    if (id === undefined) unbound.push(login);
    else accounts.push({ id, login, score });
  }
  return { accounts, unbound };
}
