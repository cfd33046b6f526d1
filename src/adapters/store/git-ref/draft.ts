import { type Page, type Redo, StaleWrite, type Store, type Stored } from "../port.ts";

const PAGE_SIZE = 500;

/** Documents are JSON here, and undefined where there is none. */
type Change = { key: string; before: string | undefined; after: string | undefined; redo?: Redo };

/** The stored documents with this run's unsaved changes on top. Versions mean nothing outside it. */
export class Draft {
  #documents = new Map<string, { json: string; version: number }>();
  #changes: Change[] = [];
  #lastVersion = 0;
  /** Keys whose change met another run's, and could not be made again. */
  readonly lost: string[] = [];

  get unsaved(): number {
    return this.#changes.length;
  }

  get(key: string, skipsValue = false): Stored | undefined {
    const found = this.#documents.get(key);
    return found && { key, version: found.version, value: skipsValue ? undefined : JSON.parse(found.json) };
  }

  list(prefix: string, { after, limit = PAGE_SIZE, skipsValues }: Parameters<Store["list"]>[1] = {}): Page {
    const start = after === undefined ? undefined : Buffer.from(after);
    const keys = [...this.#documents.keys()]
      .filter((key) => key.startsWith(prefix))
      .map((key) => ({ key, bytes: Buffer.from(key) }))
      .filter(({ bytes }) => !start || bytes.compare(start) > 0)
      .sort((one, other) => one.bytes.compare(other.bytes));
    const entries = keys.slice(0, limit).flatMap(({ key }) => this.get(key, skipsValues) ?? []);
    return { entries, next: keys.length > limit ? entries.at(-1)?.key : undefined };
  }

  write(key: string, json: string | undefined, expected: number | undefined, redo?: Redo): number {
    const current = this.#documents.get(key);
    if (current?.version !== expected) throw new StaleWrite(key);
    this.#changes.push({ key, before: current?.json, after: json, redo });
    const version = ++this.#lastVersion;
    if (json === undefined) this.#documents.delete(key);
    else this.#documents.set(key, { json, version });
    return version;
  }

  documents(): [string, string][] {
    return [...this.#documents].map(([key, { json }]) => [key, json]);
  }

  /** The oldest `count` changes are now part of the stored state. */
  saved(count: number): void {
    this.#changes = this.#changes.slice(count);
  }

  /** Makes the unsaved changes again, on a newer state. A document that comes out different gets a new version. */
  rebase(stored: [string, string][]): void {
    const documents = new Map(stored);
    const kept: Change[] = [];
    for (const change of this.#changes) {
      const { key, before, after, redo } = change;
      const theirs = documents.get(key);
      if (theirs !== before && !redo) {
        this.lost.push(key);
        continue;
      }
      const json = theirs === before ? after : JSON.stringify(redo?.(theirs && JSON.parse(theirs)));
      if (json === undefined) documents.delete(key);
      else documents.set(key, json);
      kept.push({ key, before: theirs, after: json, redo });
    }
    this.#changes = kept;
    this.#documents = new Map(
      [...documents].map(([key, json]) => {
        const known = this.#documents.get(key);
        return [key, known?.json === json ? known : { json, version: ++this.#lastVersion }];
      }),
    );
  }
}
