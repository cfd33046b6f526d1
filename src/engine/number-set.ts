import { z } from "zod";
import type { Store } from "../adapters/store/port.ts";
import { Document, type DocumentKind, keyOf, storedUnder } from "./documents.ts";
import type { Wiring } from "./repo-context.ts";

const NUMBERS_A_PAGE = 100;

export const NumberPage = z.object({ format: z.literal(1), numbers: z.array(z.number()) });
const PAGE: DocumentKind<z.infer<typeof NumberPage>> = {
  schema: NumberPage,
  empty: { format: 1, numbers: [] },
};

const pageOf = (number: number) => Math.floor(number / NUMBERS_A_PAGE);

/** A stored set of item numbers. It has a document for each hundred, so that one number costs the same at any size. */
export class NumberSet {
  readonly #store: Store;
  readonly #prefix: string;

  constructor({ store, forge }: Pick<Wiring, "store" | "forge">, name: string) {
    this.#store = store;
    this.#prefix = `${keyOf(forge, name)}/`;
  }

  async has(number: number): Promise<boolean> {
    return (await this.#page(pageOf(number)).load()).value.numbers.includes(number);
  }

  async all(): Promise<number[]> {
    const pages: number[][] = [];
    for await (const { key, value } of storedUnder(this.#store, this.#prefix)) {
      // Loading it says what is wrong with it.
      const page =
        NumberPage.safeParse(value).data ?? (await new Document(this.#store, key, PAGE).load()).value;
      pages.push(page.numbers);
    }
    return pages.flat().sort((one, other) => one - other);
  }

  async change({ add = [], remove = [] }: { add?: number[]; remove?: number[] }): Promise<void> {
    const removed = new Set(remove);
    for (const page of new Set([...add, ...remove].map(pageOf))) {
      const added = add.filter((number) => pageOf(number) === page);
      await this.#page(page).amend((stored) => ({
        ...stored,
        numbers: [...new Set([...stored.numbers, ...added])].filter((number) => !removed.has(number)),
      }));
    }
  }

  #page(page: number) {
    return new Document(this.#store, this.#prefix + page, PAGE);
  }
}
