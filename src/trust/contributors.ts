import type { Account } from "../domain/account.ts";
import type { Book } from "./book.ts";
import { type History, isBlank, NO_HISTORY, plainLogin, withNews } from "./history.ts";

/** An account, or a login that no account has been seen with yet. */
export type Contributor = {
  id: string | undefined;
  login: string;
  formerLogins: string[];
  /** Unset while only an issuer's record ties the login to the id. */
  namedAt?: string;
  history: History;
};

/** Everyone in the book. Nothing is bound by looking. */
export async function contributorsIn(book: Book): Promise<Contributor[]> {
  const all: Contributor[] = [];
  for (const id of await book.names("account")) all.push({ ...(await book.account(id)), id });
  for (const login of await book.names("login")) {
    const { boundTo, waiting } = await book.login(login);
    if (boundTo === undefined) all.push({ id: undefined, login, formerLogins: [], history: waiting });
  }
  return all;
}

/** Whom a login means: the forge's account if there is one, or else whoever was last seen with it. */
export async function findContributor(
  book: Book,
  login: string,
  account: Account | undefined,
): Promise<Contributor> {
  const { boundTo, waiting } = await book.login(account?.login ?? login);
  const holder = account ? undefined : await lastHolder(book, login);
  const id = account?.id ?? (holder?.namedAt ? holder.id : (boundTo ?? holder?.id));
  if (id === undefined) return { id, login, formerLogins: [], history: waiting };
  const record = await book.account(id);
  const history = withNews(record.history, (boundTo ?? id) === id ? waiting : NO_HISTORY);
  return { ...record, id, login: account?.login ?? record.login, history };
}

async function lastHolder(book: Book, login: string): Promise<Contributor | undefined> {
  return (await contributorsIn(book))
    .filter((one) => one.id !== undefined && plainLogin(one.login) === plainLogin(login))
    .sort((a, b) => (b.namedAt ?? "").localeCompare(a.namedAt ?? ""))[0];
}

export async function markContributor(
  book: Book,
  { id, login, namedAt }: Contributor,
  mark: History["mark"],
) {
  // An issuer's word on who holds a login must not redirect a maintainer's.
  if (id === undefined || namedAt === undefined) await book.addByLogin(login, { mark });
  else await book.add({ id, login }, { mark });
}

/** Erases the account and the logins that lead to it. Says whether there was anything to lose. */
export async function forgetContributor(book: Book, { id, login, formerLogins, history }: Contributor) {
  for (const name of [login, ...formerLogins]) {
    const { boundTo } = await book.login(name);
    if (boundTo === id || (boundTo === undefined && name === login)) await book.erase("login", name);
  }
  if (id !== undefined) await book.erase("account", id);
  return !isBlank(history);
}
