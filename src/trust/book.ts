import { isDeepStrictEqual } from "node:util";
import { StaleWrite, type Store } from "../adapters/store/port.ts";
import type { Account } from "../domain/account.ts";
import { Document, storedUnder } from "../engine/documents.ts";
import { type Entry, type History, isBlank, NO_HISTORY, plainLogin, withNews } from "./history.ts";
import { ACCOUNT, type AccountRecord, CLAIMS, type Claim, LOGIN, REVERTS } from "./records.ts";
import type { Revert } from "./reverts.ts";

const MAX_ROUNDS = 20;

/** Some writer wins every race, so a crowd of them at one document only needs patience. */
async function patiently<T>(write: () => Promise<T>): Promise<T> {
  for (let round = 1; ; round++) {
    try {
      return await write();
    } catch (error) {
      if (!(error instanceof StaleWrite) || round === MAX_ROUNDS) throw error;
    }
  }
}

/** One repository's own trust documents. Every write can be repeated. */
export class Book {
  readonly #store: Store;
  readonly #prefix: string;

  /** `scope` is the start of the repository's keys. */
  constructor(store: Store, scope: string) {
    this.#store = store;
    this.#prefix = `${scope}/trust/`;
  }

  async account(id: string): Promise<AccountRecord> {
    return (await this.#account(id).load()).value;
  }

  async login(login: string) {
    return (await this.#login(login).load()).value;
  }

  async reverts(): Promise<Revert[]> {
    return (await this.#reverts().load()).value.reverts;
  }

  /** The ids of the accounts, or the logins, that have a document. */
  async names(kind: "account" | "login"): Promise<string[]> {
    const prefix = `${this.#prefix}${kind}/`;
    const names: string[] = [];
    for await (const { key } of storedUnder(this.#store, prefix)) names.push(key.slice(prefix.length));
    return names;
  }

  /** The forge has shown this account: notes its login, and gives it what waited under that login. */
  async see({ id, login }: Pick<Account, "id" | "login">, at: string): Promise<void> {
    // The claim comes first and the clearing last, so a crash in between is mended by the next sight.
    const { value } = await patiently(() =>
      this.#login(login).amend((record) => ({ ...record, boundTo: record.boundTo ?? id })),
    );
    const inherits = value.boundTo === id && !isBlank(value.waiting);
    await this.#amendAccount(id, (record) => ({
      ...named(record, login, at),
      history: inherits ? withNews(record.history, value.waiting) : record.history,
    }));
    if (inherits)
      await patiently(() => this.#login(login).amend((record) => ({ ...record, waiting: NO_HISTORY })));
  }

  /** `login` is used only while the forge has not shown the account. */
  async add({ id, login }: Pick<Account, "id" | "login">, news: Partial<History>): Promise<void> {
    await this.#amendAccount(id, (record) => ({
      ...record,
      login: record.login || login,
      history: withNews(record.history, news),
    }));
  }

  /** For the account that the login is bound to, or else for the first that is seen with it. */
  async addByLogin(login: string, news: Partial<History>): Promise<void> {
    const { value } = await patiently(() =>
      this.#login(login).amend((record) =>
        record.boundTo === undefined ? { ...record, waiting: withNews(record.waiting, news) } : record,
      ),
    );
    if (value.boundTo !== undefined) await this.add({ id: value.boundTo, login }, news);
  }

  async removeEntries(id: string, isRemoved: (entry: Entry) => boolean): Promise<void> {
    await this.#amendAccount(id, ({ history, ...record }) => ({
      ...record,
      history: { ...history, entries: history.entries.filter((entry) => !isRemoved(entry)) },
    }));
  }

  /** Notes that a pull request was merged at this head, and gives all that were, oldest first. */
  async claim(head: string, claim: Claim): Promise<Claim[]> {
    const document = new Document(this.#store, `${this.#prefix}head/${head}`, CLAIMS);
    const { value } = await patiently(() =>
      document.amend((record) => ({
        ...record,
        claims: [...record.claims.filter(({ number }) => number !== claim.number), claim].sort(
          (one, other) => one.number - other.number,
        ),
      })),
    );
    return value.claims;
  }

  async addReverts(news: Revert[]): Promise<void> {
    if (news.length === 0) return;
    const isNew = (known: Revert[], { target, by }: Revert) =>
      !known.some(
        (one) =>
          isDeepStrictEqual(one.target, target) && one.by.number === by.number && one.by.commit === by.commit,
      );
    await patiently(() =>
      this.#reverts().amend((record) => ({
        ...record,
        reverts: [...record.reverts, ...news.filter((revert) => isNew(record.reverts, revert))],
      })),
    );
  }

  async erase(kind: "account" | "login", name: string): Promise<void> {
    const key = `${this.#prefix}${kind}/${plainLogin(name)}`;
    await patiently(async () => {
      const stored = await this.#store.get(key);
      if (stored) await this.#store.delete(key, stored.version);
    });
  }

  #amendAccount(id: string, change: (record: AccountRecord) => AccountRecord) {
    return patiently(() => this.#account(id).amend(change));
  }

  #account(id: string) {
    return new Document(this.#store, `${this.#prefix}account/${id}`, ACCOUNT);
  }

  #login(login: string) {
    return new Document(this.#store, `${this.#prefix}login/${plainLogin(login)}`, LOGIN);
  }

  #reverts() {
    return new Document(this.#store, `${this.#prefix}reverts`, REVERTS);
  }
}

function named(record: AccountRecord, login: string, at: string): AccountRecord {
  if (record.namedAt === undefined) return { ...record, login, namedAt: at };
  if (record.login === login) return record;
  const formerLogins = [...new Set([...record.formerLogins, record.login])].filter((one) => one !== login);
  return { ...record, login, formerLogins, namedAt: at };
}
