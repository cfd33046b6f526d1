import { StaleWrite, type Store } from "../adapters/store/port.ts";
import type { Account } from "../domain/account.ts";
import { Document, type DocumentKind, type Loaded, storedUnder } from "../engine/documents.ts";
import { REPOSITORY, REPOSITORY_RECORD } from "../engine/repository-record.ts";
import { groupBy } from "../text/group-by.ts";
import {
  type Entry,
  type History,
  isBlank,
  NO_HISTORY,
  type PullOutcome,
  plainLogin,
  withNews,
} from "./history.ts";
import { ACCOUNT, type AccountRecord, ENTRY_PAGE, LOGIN, MERGED_HEAD, NAME, REVERTS } from "./records.ts";
import type { Revert } from "./reverts.ts";

type Author = Pick<Account, "id" | "login">;

const KEPT_LOGINS = 100;
const KEPT_CLAIMS = 100;
/** Entries or reverts in one document. A score needs them all, so the rest go into further documents. */
const PAGE_SIZE = 1_000;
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
    return this.#whole(id, (await this.#account(id).load()).value);
  }

  async login(login: string) {
    return (await this.#login(login).load()).value;
  }

  async reverts(): Promise<Revert[]> {
    const pages: Revert[][] = [];
    do pages.push((await this.#reverts(pages.length).load()).value.reverts);
    while ((pages.at(-1)?.length ?? 0) >= PAGE_SIZE);
    return pages.flat();
  }

  /** The ids of the accounts, the logins, or the numbers of an account's pages, that have a document. */
  async names(kind: "account" | "login" | `entries/${string}`): Promise<string[]> {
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
  async see(author: Author, at: string): Promise<AccountRecord> {
    return this.#whole(author.id, (await this.#see(author, at)).value);
  }

  async #see({ id, login }: Author, at: string): Promise<Loaded<AccountRecord>> {
    // The login is bound first and cleared last, so a crash in between is mended the next time.
    const { value } = await this.#login(login).amend((record) => ({
      ...record,
      boundTo: record.boundTo ?? id,
    }));
    const account = await this.#account(id).amend((record) => named(record, login, at));
    if (value.boundTo !== id || isBlank(value.waiting)) return account;
    await this.add({ id, login }, value.waiting, account);
    await this.#login(login).amend((record) => ({ ...record, waiting: NO_HISTORY }));
    return this.#account(id).load();
  }

  /** `login` is used only while the forge has not shown the account. */
  async add(
    { id, login }: Author,
    { entries = [], ...news }: Partial<History>,
    known?: Loaded<AccountRecord>,
  ): Promise<void> {
    const document = this.#account(id);
    const loaded = known ?? (await document.load());
    // Settled before the write, which a store may redo on a rival's value when it is too late for a page.
    const { here, later } = placed(entries, loaded.value);
    await document.amend(
      (record) => ({
        ...record,
        login: record.login || login,
        history: withNews(record.history, { ...news, entries: here }),
        ...(later.length > 0 && { isContinued: true }),
      }),
      loaded,
    );
    for (const [page, entries] of groupBy(later, ({ number }) => `${Math.floor(number / PAGE_SIZE)}`))
      await this.#page(id, page).amend((record) => ({
        ...record,
        entries: withNews({ ...NO_HISTORY, ...record }, { entries }).entries,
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
    await this.add(
      author,
      { entries: [{ ...outcome, source: "live" }] },
      await this.#see(author, outcome.at),
    );
    if (head === undefined || outcome.result !== "merged") return;
    // After the entry, so that whichever of two runs comes second sees both.
    const own = { id: author.id, number: outcome.number };
    const withOwn = (claims: (typeof own)[]) =>
      [...claims.filter(({ number }) => number !== own.number), own].sort((a, b) => a.number - b.number);
    const { value } = await this.#document(`head/${head}`, MERGED_HEAD).amend(
      (record) => ({
        ...record,
        claims: withOwn(record.claims).slice(0, KEPT_CLAIMS),
      }),
      // It is nearly always the first, which saves a read.
      { value: MERGED_HEAD.empty, version: undefined },
    );
    for (const copy of withOwn(value.claims).slice(1))
      await this.#remove(copy.id, ({ number }) => number === copy.number);
  }

  /** The pull request was reopened, so it has not ended after all. A merge cannot be reopened, and stays. */
  retract({ id }: Author, number: number): Promise<void> {
    return this.#remove(id, (entry) => entry.number === number && entry.result !== "merged");
  }

  /** A revert itself earns nothing, and reverting it restores the credit. */
  async addReverts(news: Revert[]): Promise<void> {
    let left = news;
    for (let page = 0; left.length > 0; page++) {
      const loaded = await this.#reverts(page).load();
      left = unknownTo(loaded.value.reverts, left);
      const here = left.splice(0, Math.max(PAGE_SIZE - loaded.value.reverts.length, 0));
      await this.#reverts(page).amend(
        (record) => ({ ...record, reverts: [...record.reverts, ...unknownTo(record.reverts, here)] }),
        loaded,
      );
    }
  }

  async erase(kind: "account" | "login", name: string): Promise<void> {
    for (const page of kind === "account" ? await this.names(`entries/${name}`) : [])
      await this.#delete(this.#page(name, page).key);
    await this.#delete(`${this.#prefix}${kind}/${plainLogin(name)}`);
  }

  async #delete(key: string, race = 1): Promise<void> {
    const stored = await this.store.get(key);
    try {
      if (stored) await this.store.delete(key, stored.version);
    } catch (error) {
      if (!(error instanceof StaleWrite) || race === MAX_ERASE_RACES) throw error;
      await this.#delete(key, race + 1);
    }
  }

  async #remove(id: string, isRemoved: (entry: Entry) => boolean): Promise<void> {
    const without = <T extends { entries: Entry[] }>(holder: T) => ({
      ...holder,
      entries: holder.entries.filter((entry) => !isRemoved(entry)),
    });
    const { value } = await this.#account(id).amend((all) => ({ ...all, history: without(all.history) }));
    for (const page of await this.#pagesOf(id, value)) await page.amend(without);
  }

  /** The record with the entries of its pages too. */
  async #whole(id: string, record: AccountRecord): Promise<AccountRecord> {
    const pages: Entry[][] = [];
    for (const page of await this.#pagesOf(id, record)) pages.push((await page.load()).value.entries);
    return { ...record, history: withNews(record.history, { entries: pages.flat() }) };
  }

  async #pagesOf(id: string, { isContinued }: AccountRecord) {
    return isContinued ? (await this.names(`entries/${id}`)).map((page) => this.#page(id, page)) : [];
  }

  #page(id: string, page: string) {
    return this.#document(`entries/${id}/${page}`, ENTRY_PAGE);
  }

  #reverts(page: number) {
    return this.#document(page === 0 ? "reverts" : `reverts/${page}`, REVERTS);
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

/** Which entries go into the account's own document. A pull request stays where it was first put. */
function placed(entries: Entry[], { history, isContinued }: AccountRecord) {
  const numbers = new Set(history.entries.map(({ number }) => number));
  for (const { number } of entries) if (!isContinued && numbers.size < PAGE_SIZE) numbers.add(number);
  return {
    here: entries.filter(({ number }) => numbers.has(number)),
    later: entries.filter(({ number }) => !numbers.has(number)),
  };
}

function unknownTo(known: Revert[], news: Revert[]): Revert[] {
  const keyOf = ({ target, by }: Revert) => JSON.stringify([target, by.number, by.commit]);
  const keys = new Set(known.map(keyOf));
  return news.filter((revert) => !keys.has(keyOf(revert)));
}

function named(record: AccountRecord, login: string, at: string): AccountRecord {
  if (record.namedAt === undefined) return { ...record, login, namedAt: at };
  if (record.login === login) return record;
  const formerLogins = [...new Set([...record.formerLogins, record.login])].filter((one) => one !== login);
  return { ...record, login, formerLogins: formerLogins.slice(-KEPT_LOGINS), namedAt: at };
}
