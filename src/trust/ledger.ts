import { isDeepStrictEqual } from "node:util";
import { StaleWrite, type Store } from "../adapters/store/port.ts";
import type { Account } from "../domain/account.ts";
import { Document, type DocumentKind, storedUnder } from "../engine/documents.ts";
import { REPOSITORY, REPOSITORY_RECORD } from "../engine/repository-record.ts";
import {
  type Entry,
  type History,
  isBlank,
  NO_HISTORY,
  type PullOutcome,
  plainLogin,
  withNews,
} from "./history.ts";
import { ACCOUNT, type AccountRecord, LOGIN, MERGED_HEAD, NAME, REVERTS } from "./records.ts";
import type { Revert } from "./reverts.ts";

type Author = Pick<Account, "id" | "login">;

const KEPT_LOGINS = 100;
const MAX_ERASE_RACES = 20;

/** No id starts with `@`, and no name holds a colon. */
export const scopeByName = (host: string, slug: string) => `${host}/@${slug.toLowerCase().replace("/", ":")}`;

/** What one repository has on record of its contributors. Every write can be repeated. */
export class Ledger {
  readonly store: Store;
  readonly host: string;
  readonly slug: string;
  /** Unknown until Reeve has asked the forge. Until then the ledger is kept under the repository's name. */
  readonly id: string | undefined;
  readonly #prefix: string;

  constructor(store: Store, { host, slug, id }: { host: string; slug: string; id?: string }) {
    this.store = store;
    this.host = host;
    this.slug = slug;
    this.id = id;
    this.#prefix = `${id === undefined ? scopeByName(host, slug) : `${host}/${id}`}/trust/`;
  }

  async account(id: string): Promise<AccountRecord> {
    return (await this.#account(id).load()).value;
  }

  async login(login: string) {
    return (await this.#login(login).load()).value;
  }

  async reverts(): Promise<Revert[]> {
    return (await this.#document("reverts", REVERTS).load()).value.reverts;
  }

  /** The ids of the accounts, or the logins, that have a document. */
  async names(kind: "account" | "login"): Promise<string[]> {
    const prefix = `${this.#prefix}${kind}/`;
    const names: string[] = [];
    for await (const { key } of storedUnder(this.store, prefix)) names.push(key.slice(prefix.length));
    return names;
  }

  /** The document under a repository's name: by default, this one's. */
  nameRecord(slug = this.slug) {
    return new Document(this.store, `${scopeByName(this.host, slug)}/trust-name`, NAME);
  }

  /** What the loop has noted of the repository. It is empty if the loop has never run it. */
  async lastPass() {
    if (this.id === undefined) return REPOSITORY_RECORD.empty;
    const key = `${this.host}/${this.id}/${REPOSITORY}`;
    return (await new Document(this.store, key, REPOSITORY_RECORD).load()).value;
  }

  /** The forge has shown this account: notes its login, and gives it what waited under that login. */
  async see({ id, login }: Author, at: string): Promise<AccountRecord> {
    // The login is bound first and cleared last, so a crash in between is mended the next time.
    const { value } = await this.#login(login).amend((record) => ({
      ...record,
      boundTo: record.boundTo ?? id,
    }));
    const inherits = value.boundTo === id && !isBlank(value.waiting);
    const account = await this.#account(id).amend((record) => ({
      ...named(record, login, at),
      history: inherits ? withNews(record.history, value.waiting) : record.history,
    }));
    if (inherits) await this.#login(login).amend((record) => ({ ...record, waiting: NO_HISTORY }));
    return account.value;
  }

  /** `login` is used only while the forge has not shown the account. */
  async add({ id, login }: Author, news: Partial<History>): Promise<void> {
    await this.#account(id).amend((record) => ({
      ...record,
      login: record.login || login,
      history: withNews(record.history, news),
    }));
  }

  /** For the account that the login is bound to, or else for the first that is seen with it. */
  async addByLogin(login: string, news: Partial<History>): Promise<void> {
    const { value } = await this.#login(login).amend((record) =>
      record.boundTo === undefined ? { ...record, waiting: withNews(record.waiting, news) } : record,
    );
    if (value.boundTo !== undefined) await this.add({ id: value.boundTo, login }, news);
  }

  /**
   * Replaces any earlier entry for that pull request. A revert of it still holds. Of the merged pull
   * requests with one `head`, only the oldest counts: a forge shows a copy as merged along with the original.
   */
  async record(author: Author, outcome: PullOutcome, head?: string): Promise<void> {
    await this.see(author, outcome.at);
    await this.add(author, { entries: [{ ...outcome, source: "live" }] });
    if (head === undefined || outcome.result !== "merged") return;
    // After the entry, so that whichever of two runs comes second sees both.
    const { value } = await this.#document(`head/${head}`, MERGED_HEAD).amend((record) => {
      const others = record.claims.filter(({ number }) => number !== outcome.number);
      const merged = [...others, { id: author.id, number: outcome.number }];
      return { ...record, claims: merged.sort((one, other) => one.number - other.number) };
    });
    for (const copy of value.claims.slice(1))
      await this.#remove(copy.id, ({ number }) => number === copy.number);
  }

  /** The pull request was reopened, so it has not ended after all. A merge cannot be reopened, and stays. */
  retract({ id }: Author, number: number): Promise<void> {
    return this.#remove(id, (entry) => entry.number === number && entry.result !== "merged");
  }

  /** A revert itself earns nothing, and reverting it restores the credit. */
  async addReverts(news: Revert[]): Promise<void> {
    if (news.length === 0) return;
    const isNew = (known: Revert[], { target, by }: Revert) =>
      !known.some(
        (one) =>
          isDeepStrictEqual(one.target, target) && one.by.number === by.number && one.by.commit === by.commit,
      );
    await this.#document("reverts", REVERTS).amend((record) => ({
      ...record,
      reverts: [...record.reverts, ...news.filter((revert) => isNew(record.reverts, revert))],
    }));
  }

  async erase(kind: "account" | "login", name: string, race = 1): Promise<void> {
    const key = `${this.#prefix}${kind}/${plainLogin(name)}`;
    const stored = await this.store.get(key);
    try {
      if (stored) await this.store.delete(key, stored.version);
    } catch (error) {
      if (!(error instanceof StaleWrite) || race === MAX_ERASE_RACES) throw error;
      await this.erase(kind, name, race + 1);
    }
  }

  async #remove(id: string, isRemoved: (entry: Entry) => boolean): Promise<void> {
    await this.#account(id).amend(({ history, ...record }) => ({
      ...record,
      history: { ...history, entries: history.entries.filter((entry) => !isRemoved(entry)) },
    }));
  }

  #account(id: string) {
    return this.#document(`account/${id}`, ACCOUNT);
  }

  #login(login: string) {
    return this.#document(`login/${plainLogin(login)}`, LOGIN);
  }

  #document<T extends { format: number }>(name: string, kind: DocumentKind<T>) {
    return new Document(this.store, this.#prefix + name, kind);
  }
}

function named(record: AccountRecord, login: string, at: string): AccountRecord {
  if (record.namedAt === undefined) return { ...record, login, namedAt: at };
  if (record.login === login) return record;
  const formerLogins = [...new Set([...record.formerLogins, record.login])].filter((one) => one !== login);
  return { ...record, login, formerLogins: formerLogins.slice(-KEPT_LOGINS), namedAt: at };
}
