import { z } from "zod";
import type { Store, Stored } from "../../../../adapters/store/port.ts";
import { UsageError } from "../../../../domain/errors.ts";
import type { PullSign } from "../../../../domain/pull-sign.ts";
import { REPOSITORY, REPOSITORY_RECORD } from "../../../../engine/repository-record.ts";
import { type Summarise, summariesUnder } from "../../../../engine/summaries.ts";
import { TrustSettings } from "../../../../policy/trust-settings.ts";

/** `scope` is the start of its keys: the host and the id. */
export type Repository = { scope: string; slug: string; pullSign?: PullSign | undefined };
export type KnownRepository = Repository & { trust: TrustSettings };

/** Sorts after every character that can follow a prefix. */
const LAST_CHARACTER = "\u{10FFFF}";
const KnownFormat = z.object({ format: z.literal(1) });

/** Gives undefined for a record that cannot be read. */
export const readerOf =
  <T>(schema: z.ZodType<T>): Summarise<T | undefined> =>
  ({ value }) =>
    KnownFormat.safeParse(value).success ? schema.safeParse(value).data : undefined;

/** Reads the store for one page. A record that cannot be read is left out, and its key is kept to be shown. */
export class Records {
  readonly store: Store;
  readonly unreadable = new Set<string>();

  constructor(store: Store) {
    this.store = store;
  }

  async get<T>(key: string, schema: z.ZodType<T>): Promise<T | undefined> {
    const stored = await this.store.get(key);
    return stored && this.parse(stored, schema);
  }

  parse<T>(stored: Stored, schema: z.ZodType<T>): T | undefined {
    const parsed = readerOf(schema)(stored);
    if (parsed === undefined) this.unreadable.add(stored.key);
    return parsed;
  }

  /**
   * Every readable record under a prefix, by the rest of its key. What `read` gives stays in memory until its record
   * changes, so make it once with `readerOf`, and from a schema that keeps little.
   */
  async all<T>(prefix: string, read: Summarise<T | undefined>, isWanted = (_name: string) => true) {
    const nameIn = (key: string) => key.slice(prefix.length);
    const all = new Map<string, T>();
    for (const [key, parsed] of await summariesUnder(this.store, prefix, read, (key) =>
      isWanted(nameIn(key)),
    )) {
      if (parsed === undefined) this.unreadable.add(key);
      else all.set(nameIn(key), parsed);
    }
    return all;
  }

  /** For code that the loop uses too, which throws on a damaged record. */
  async attempt<T>(key: string, read: () => Promise<T>): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      this.unreadable.add(key);
      return undefined;
    }
  }

  /** Sorted by name. It reads one key of each repository, and skips the rest. */
  async repositories(): Promise<KnownRepository[]> {
    const found: KnownRepository[] = [];
    let after: string | undefined;
    for (;;) {
      const [first] = (await this.store.list("", { after, limit: 1 })).entries;
      if (!first) return found.sort((one, other) => one.slug.localeCompare(other.slug));
      const scope = /^([^/]+\/[^/]+)\//.exec(first.key)?.[1];
      after = scope === undefined ? first.key : `${scope}/${LAST_CHARACTER}`;
      const stored = scope && (await this.store.get(`${scope}/${REPOSITORY}`));
      if (!stored) continue;
      const record = this.parse(stored, REPOSITORY_RECORD.schema);
      const { slug = scope, pullSign, trust = TrustSettings.parse({}) } = record ?? {};
      found.push({ scope, slug, pullSign, trust });
    }
  }
}

export const nameOf = ({ scope, slug, pullSign }: Repository): Repository => ({ scope, slug, pullSign });
