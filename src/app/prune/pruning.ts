import { DRY_RUNS, StaleWrite, type Store, type Stored } from "../../adapters/store/port.ts";
import { storedUnder } from "../../engine/documents.ts";
import { NumberPage } from "../../engine/number-set.ts";
import { REPOSITORY, REPOSITORY_RECORD } from "../../engine/repository-record.ts";
import { ISSUES } from "../../issues/record.ts";
import { OPEN_PULLS, PULLS, QUEUED_PULLS } from "../../pulls/record.ts";
import { DryCopy } from "../dry-run-store.ts";
import { ITEM_KINDS, type ItemKind, type Reader } from "./kinds.ts";

const KEYS_A_PAGE = 10_000;

export type Choice = {
  /** What ended from then on is kept. */
  before: Date;
  now: Date;
  dryRun: boolean;
};

export type Tally = {
  pulls: number;
  issues: number;
  /** Of the JSON of the documents that change. */
  bytesBefore: number;
  bytesAfter: number;
  /** Keys of the documents that are damaged, or a newer Reeve's. They are left as they are. */
  unreadable: string[];
  /** Documents that a running Reeve wrote first. */
  overtaken: number;
};

/** With no `json`, the document goes. */
type Change = { key: string; item: string; bytes: number; json: string | undefined };

export async function keysUnder(store: Store, prefix: string): Promise<string[]> {
  const pages: string[][] = [];
  let after: string | undefined;
  do {
    const page = await store.list(prefix, { after, limit: KEYS_A_PAGE, skipsValues: true });
    pages.push(page.entries.map(({ key }) => key));
    after = page.next;
  } while (after !== undefined);
  return pages.flat();
}

/**
 * Each document is replaced whole, on the version that was read, and depends on no other. So this can be cut short
 * anywhere, and needs no lease: a run that works on the item meanwhile wins, or finds the record changed and looks again.
 */
export class Pruning {
  readonly #store: Store;
  readonly #choice: Choice;
  readonly #items = new Set<string>();
  readonly #unsaved: Change[] = [];
  readonly #tally: Tally = {
    pulls: 0,
    issues: 0,
    bytesBefore: 0,
    bytesAfter: 0,
    unreadable: [],
    overtaken: 0,
  };

  /** A store that holds writes back must have been opened for a dry run, if this is one. */
  constructor(store: Store, choice: Choice) {
    this.#store = store;
    this.#choice = choice;
  }

  /** `scope` is a repository's host and id. */
  async repository(scope: string): Promise<void> {
    for (const kind of [PULLS, ISSUES] as const) {
      const open = await (kind === PULLS ? this.#openPulls(scope) : this.#openIssues(scope));
      if (!open) continue;
      for (const key of await keysUnder(this.#store, `${scope}/${kind}/`)) {
        const number = Number(key.split("/")[3]);
        if (!open.has(number)) await this.#item(scope, kind, number);
      }
    }
  }

  /** A git ref gets all changes in one save, so that one at its limit never has to hold a state in between. */
  async finish(): Promise<Tally> {
    if (!this.#choice.dryRun) await this.#store.flush?.();
    for (const change of this.#unsaved) {
      if (JSON.stringify((await this.#store.get(change.key))?.value) === change.json) this.#count(change);
      else this.#tally.overtaken++;
    }
    return this.#tally;
  }

  /** A sweep lists a reopened item before its record says so. Undefined: the list cannot be read. */
  async #openPulls(scope: string): Promise<Set<number> | undefined> {
    const open = new Set<number>();
    for (const name of [OPEN_PULLS, QUEUED_PULLS]) {
      for await (const { key, value } of storedUnder(this.#store, `${scope}/${name}/`)) {
        const page = NumberPage.safeParse(value).data;
        if (!page) return this.#unreadable(key);
        for (const number of page.numbers) open.add(number);
      }
    }
    return open;
  }

  async #openIssues(scope: string): Promise<Set<number> | undefined> {
    const key = `${scope}/${REPOSITORY}`;
    const record = REPOSITORY_RECORD.schema.safeParse((await this.#store.get(key))?.value).data;
    return record ? new Set(record.issues) : this.#unreadable(key);
  }

  #unreadable(key: string): undefined {
    this.#tally.unreadable.push(key);
  }

  async #item(scope: string, kind: ItemKind, number: number): Promise<void> {
    const item = `${scope}/${kind}/${number}`;
    const { own, others } = ITEM_KINDS[kind];
    if (!(await this.#document(item, item, own))) return;
    for (const [name, read] of Object.entries(others))
      await this.#document(`${scope}/${name}/${number}`, item, read);
    // A dry run's copy is good only for the version of the record that it was made from.
    const copy = await this.#store.get(DRY_RUNS + item);
    if (copy && DryCopy.safeParse(copy.value).success) await this.#replace(copy, item, undefined);
  }

  /** True if it is long over, and now has no detail. */
  async #document(key: string, item: string, read: Reader): Promise<boolean> {
    const stored = await this.#store.get(key);
    if (!stored) return false;
    const { endingTimes, pruned } = read(stored.value) ?? this.#unreadable(key) ?? {};
    const { before, now } = this.#choice;
    if (!endingTimes?.every((at) => Date.parse(at) < before.getTime())) return false;
    // The day alone, so that a dry run works out the very bytes that the real one writes.
    const marked = { ...pruned, prunedOn: now.toISOString().slice(0, 10) };
    return bytesOf(marked) >= bytesOf(stored.value) || this.#replace(stored, item, marked);
  }

  async #replace(
    { key, version, value }: Stored,
    item: string,
    pruned: object | undefined,
  ): Promise<boolean> {
    const store = this.#store;
    const change = { key, item, bytes: bytesOf(value), json: JSON.stringify(pruned) };
    try {
      if (store.flush || !this.#choice.dryRun)
        await (pruned ? store.put(key, pruned, version, (theirs) => theirs) : store.delete(key, version));
    } catch (error) {
      if (!(error instanceof StaleWrite)) throw error;
      this.#tally.overtaken++;
      return false;
    }
    if (store.flush) this.#unsaved.push(change);
    else this.#count(change);
    return true;
  }

  #count({ item, bytes, json = "" }: Change): void {
    if (!this.#items.has(item)) this.#tally[item.split("/")[2] === PULLS ? PULLS : ISSUES]++;
    this.#items.add(item);
    this.#tally.bytesBefore += bytes;
    this.#tally.bytesAfter += Buffer.byteLength(json);
  }
}

const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value));
