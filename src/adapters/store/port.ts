/** Keys that start with this say which run is at work on an item. */
export const LEASES = "@leases/";
/** Those with this hold what dry runs have made of an item. */
export const DRY_RUNS = "@dry-runs/";
/** Those with this say what the servers are doing. */
export const HEALTH = "@health/";

/** False for what means something only in the store where it was written. */
export const isState = (key: string) => ![LEASES, DRY_RUNS, HEALTH].some((prefix) => key.startsWith(prefix));

export type Stored = { key: string; version: number; value: unknown };

export type Page = {
  entries: Stored[];
  /** Pass it as `after` for the next page. Undefined on the last one. */
  next: string | undefined;
};

/** Makes a change again, on what another run has stored meanwhile. Undefined: no document. */
export type Redo = (stored: unknown) => unknown;

/** Versioned JSON documents. A write names the version that it expects, and loses to a newer one. */
export interface Store {
  /** Says which store this is, without any credential. */
  readonly description: string;
  get(key: string): Promise<Stored | undefined>;
  /** `expected` is undefined for a new document. Gives the new version, or rejects with StaleWrite. */
  put(key: string, value: unknown, expected: number | undefined, redo?: Redo): Promise<number>;
  /** Rejects with StaleWrite unless that version is the stored one. */
  delete(key: string, expected: number): Promise<void>;
  /** In the byte order of the keys. With `skipsValues`, a store may give only keys and versions. */
  list(prefix: string, page?: { after?: string; limit?: number; skipsValues?: boolean }): Promise<Page>;
  /**
   * Only on a store that holds writes back: saves them, and takes in those of other runs. Where both changed
   * a document, `redo` is applied; a write without one is dropped, and this rejects with StaleWrite.
   */
  flush?(): Promise<void>;
  /** The cheap half of `flush`: takes in other runs' writes, and saves nothing. */
  catchUp?(): Promise<void>;
  /** Only on a git ref: the bytes that count against its limit. Slow while there are unsaved changes, which it includes. */
  size?(): number;
  /** Gives the room that is no longer used back to the disk, where that does not happen by itself. */
  compact?(): Promise<void>;
  /** Saves whatever is held back. */
  close(): Promise<void>;
}

/** Someone else wrote the document first. Read it again and decide again. */
export class StaleWrite extends Error {
  constructor(key: string) {
    super(`${key} was changed by another run of Reeve`);
    this.name = "StaleWrite";
  }
}
