import { z } from "zod";
import type { Store } from "../adapters/store/port.ts";
import { Document, type DocumentKind, keyOf, storedUnder } from "./documents.ts";
import type { Wiring } from "./repo-context.ts";

/** The pull requests that were seen open, until their ending is counted. */
export const OPEN_PULLS = "open-pulls";
/** Those that Reeve answers for in a merge queue. */
export const QUEUED_PULLS = "queued-pulls";

const NUMBERS_A_SHEET = 100;

export const NumberPage = z.object({ format: z.literal(1), numbers: z.array(z.number()) });
const SHEET: DocumentKind<z.infer<typeof NumberPage>> = {
  schema: NumberPage,
  empty: { format: 1, numbers: [] },
};

const sheetOf = (number: number) => Math.floor(number / NUMBERS_A_SHEET);

/** A stored set of item numbers. It has a document for each hundred, so that one number costs the same at any size. */
export class NumberSet {
  readonly #store: Store;
  readonly #prefix: string;

  constructor(
    { store, forge }: Pick<Wiring, "store" | "forge">,
    name: typeof OPEN_PULLS | typeof QUEUED_PULLS,
  ) {
    this.#store = store;
    this.#prefix = `${keyOf(forge, name)}/`;
  }

  async has(number: number): Promise<boolean> {
    return (await this.#sheet(sheetOf(number)).load()).value.numbers.includes(number);
  }

  async all(): Promise<number[]> {
    const sheets: number[][] = [];
    for await (const { key, value } of storedUnder(this.#store, this.#prefix)) {
      // Loading it says what is wrong with it.
      const sheet =
        NumberPage.safeParse(value).data ?? (await new Document(this.#store, key, SHEET).load()).value;
      sheets.push(sheet.numbers);
    }
    return sheets.flat().sort((one, other) => one - other);
  }

  async change({ add = [], remove = [] }: { add?: number[]; remove?: number[] }): Promise<void> {
    const removed = new Set(remove);
    for (const sheet of new Set([...add, ...remove].map(sheetOf))) {
      const added = add.filter((number) => sheetOf(number) === sheet);
      await this.#sheet(sheet).amend((stored) => ({
        ...stored,
        numbers: [...new Set([...stored.numbers, ...added])].filter((number) => !removed.has(number)),
      }));
    }
  }

  #sheet(sheet: number) {
    return new Document(this.#store, this.#prefix + sheet, SHEET);
  }
}
