import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Forge } from "../adapters/forge/port.ts";
import { StaleWrite, type Store, type Stored } from "../adapters/store/port.ts";
import { UsageError } from "../domain/errors.ts";

/** A value as it was read, and the version that a write must expect. Undefined: not stored yet. */
export type Loaded<T> = { value: T; version: number | undefined };

export type DocumentKind<T extends { format: number }> = { schema: z.ZodType<T>; empty: T };

const Formatted = z.object({ format: z.number() });
/** Some writer wins every race, so even a crowd at one document only needs patience. */
const MAX_RACES = 300;

/** By the repository's id rather than its name, so that a rename loses nothing. */
export function keyOf(
  { host, repository }: Pick<Forge, "host" | "repository">,
  ...rest: (string | number)[]
) {
  return [host, repository.id, ...rest].join("/");
}

/** For a field that the next look writes anew: one that cannot be read must not stop the loop. */
export const expendable = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);

/** Every document whose key starts with the prefix, over all pages. */
export async function* storedUnder(store: Store, prefix: string): AsyncGenerator<Stored> {
  let after: string | undefined;
  do {
    const page = await store.list(prefix, { after });
    yield* page.entries;
    after = page.next;
  } while (after !== undefined);
}

/** One typed document in the store. What cannot be read is reported, and never written over. */
export class Document<T extends { format: number }> {
  readonly key: string;
  readonly #store: Store;
  readonly #kind: DocumentKind<T>;

  constructor(store: Store, key: string, kind: DocumentKind<T>) {
    this.#store = store;
    this.key = key;
    this.#kind = kind;
  }

  async load(): Promise<Loaded<T>> {
    const stored = await this.#store.get(this.key);
    return { value: this.#parse(stored?.value), version: stored?.version };
  }

  #parse(stored: unknown): T {
    if (stored === undefined) return this.#kind.empty;
    const parsed = this.#kind.schema.safeParse(stored);
    if (parsed.success && parsed.data.format <= this.#kind.empty.format) return parsed.data;
    const place = `${this.key} in the store (${this.#store.description})`;
    if ((Formatted.safeParse(stored).data?.format ?? 0) > this.#kind.empty.format) {
      throw new UsageError({ place, problem: "a newer Reeve wrote it", cure: "Upgrade Reeve." });
    }
    throw new UsageError({ place, problem: "it is damaged", cure: "Restore the store from a backup." });
  }

  /**
   * Rejects with StaleWrite if the document has changed since `loaded` was read. A store that holds writes
   * back learns of a rival only later, and then applies `redo` to the rival's value, which by default stands.
   */
  async save(loaded: Loaded<T>, value: T, redo = (theirs: T) => theirs): Promise<Loaded<T>> {
    const version = await this.#store.put(this.key, value, loaded.version, (stored) =>
      redo(this.#parse(stored)),
    );
    return { value, version };
  }

  /**
   * For a fact that holds whatever else has changed, such as a review that has been paid for. `known` is what
   * the caller last read or wrote. It saves a read, and is safe: the write fails if it is out of date.
   */
  async amend(change: (value: T) => T, known?: Loaded<T>): Promise<Loaded<T>> {
    for (let race = 1; ; race++) {
      const loaded = race === 1 && known ? known : await this.load();
      const value = change(loaded.value);
      if (isDeepStrictEqual(value, loaded.value)) {
        // With nothing to write, only a read can show that `known` is still true.
        if (loaded === known) continue;
        return loaded;
      }
      try {
        return await this.save(loaded, value, change);
      } catch (error) {
        if (!(error instanceof StaleWrite) || race === MAX_RACES) throw error;
      }
    }
  }

  /** What loading would give for a value that has just been saved. */
  asStored({ value, version }: Loaded<T>): Loaded<T> {
    return { value: this.#parse(JSON.parse(JSON.stringify(value))), version };
  }
}
