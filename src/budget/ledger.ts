import { z } from "zod";
import { ASSUMED_PRICE, dollarsFor } from "../adapters/model/prices.ts";
import type { Store } from "../adapters/store/port.ts";
import { Document, type Loaded } from "../engine/documents.ts";

const Entry = z.object({
  /** `reserved` is a call in flight, or one whose cost was never learnt: its estimate stands. */
  state: z.enum(["reserved", "settled", "unserved"]),
  purpose: z.enum(["review", "issue", "fix"]),
  item: z.number(),
  /** The account's id. Deleted accounts share null. */
  author: z.string().nullable(),
  /** Where it was not one: a fallback, or a check that the whole prompt was read, makes further calls. */
  calls: z.number().optional(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  /** Null when the model's price is not known. */
  dollars: z.number().nullable(),
  /** What the caps count where `dollars` is null. */
  assumedDollars: z.number().optional(),
});
export type Entry = z.infer<typeof Entry>;

/** One question an entry, by a key that makes a repeated write count once. */
export const Day = z.object({ format: z.literal(1), entries: z.record(z.string(), Entry) });
export type Day = z.infer<typeof Day>;

export const LEDGERS = "spend";

/** One repository's model calls in one UTC day. */
export class Ledger {
  readonly #document: Document<Day>;
  #known: Loaded<Day> | undefined;

  constructor(store: Store, key: string) {
    this.#document = new Document(store, key, { schema: Day, empty: { format: 1, entries: {} } });
  }

  async entries(): Promise<Entry[]> {
    return Object.values((await this.#document.load()).value.entries);
  }

  /** Adds the entry unless there is an objection, as one step: no other caller comes in between. */
  async reserve<Objection>(
    key: string,
    entry: Entry,
    objectionTo: (others: Entry[]) => Objection | undefined,
  ): Promise<Objection | undefined> {
    let objection: Objection | undefined;
    let isGranted = false;
    await this.#amend((day) => {
      // A store that holds writes back may run this again after the call was made, and then it counts.
      objection = isGranted || key in day.entries ? undefined : objectionTo(Object.values(day.entries));
      return objection ? day : { ...day, entries: { [key]: entry, ...day.entries } };
    });
    isGranted = objection === undefined;
    return objection;
  }

  settle(key: string, entry: Entry): Promise<void> {
    return this.#amend((day) => ({ ...day, entries: { ...day.entries, [key]: entry } }));
  }

  async #amend(change: (day: Day) => Day): Promise<void> {
    this.#known = await this.#document.amend(change, this.#known);
  }
}

/** What the entries count against a cap. */
export function cappedDollarsOf(entries: Entry[]): number {
  const counted = ({ dollars, assumedDollars, inputTokens: input, outputTokens: output }: Entry) =>
    dollars ?? assumedDollars ?? dollarsFor(ASSUMED_PRICE, { input, output });
  return entries.reduce((sum, entry) => sum + counted(entry), 0);
}

export function dollarsOf(entries: Entry[]): number {
  return entries.reduce((sum, { dollars }) => sum + (dollars ?? 0), 0);
}
