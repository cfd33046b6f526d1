import type { Item, Pull } from "../world/items.ts";

export type Opinion = "approve" | "object" | "close";

/** What the model was shown. An issue has only words. */
export type Matter = { code?: string; base?: string; words?: string };

/** The model calls that one worker makes about one item between two looks at it. */
export type Sitting = {
  item: Item;
  matter: Matter;
  /** Each panellist's last word. Undefined: no opinion came of it. */
  seats: Map<string, Opinion | undefined>;
  dollars: number;
  /** The worker lived on, and the store took its writes, so nothing excuses forgetting it. */
  isKept: boolean;
};

/** What the model and the forge really did. Nothing here comes from Reeve's records. */
export class Evidence {
  readonly sittings: Sitting[] = [];
  readonly bills: { day: string; item: Item; dollars: number }[] = [];
  readonly merges: { step: number; day: string; pull: Pull; base: string; isOutOfTurn: boolean }[] = [];

  /** Of the sittings on exactly that matter, the opinions of each. */
  on(item: Item, { code, base, words }: Matter): (Opinion | undefined)[][] {
    return this.sittings
      .filter((one) => one.item === item)
      .filter(({ matter }) => matter.code === code && matter.base === base && matter.words === words)
      .map(({ seats }) => [...seats.values()]);
  }

  objectionsTo(pull: Pull, code: string): Sitting[] {
    return this.sittings.filter(
      ({ item, matter, seats }) =>
        item === pull &&
        matter.code === code &&
        [...seats.values()].some((opinion) => opinion === "object" || opinion === "close"),
    );
  }
}
