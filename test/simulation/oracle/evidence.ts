import type { Account } from "../../../src/domain/account.ts";
import { type Edit, hunkOf } from "../world/git.ts";
import type { Item, Pull } from "../world/items.ts";
import { isBinary, isPicture, LOCK_FILE } from "../world/project.ts";

export type Opinion = "approve" | "object" | "close";

/** What the model was asked about. An issue has only words. */
export type Matter = { patch?: string; base?: string; words?: string };

/** The model calls that one worker makes about one item between two looks at it. */
export type Sitting = {
  item: Item;
  matter: Matter;
  step: number;
  day: string;
  /** Each panellist's last word. Undefined: no opinion came of it. */
  seats: Map<string, Opinion | undefined>;
  /** Those that were answered. */
  prompts: string[];
  dollars: number;
  /** The worker lived on, and the store took its writes, so nothing excuses forgetting it. */
  isKept: boolean;
  /** A call failed, or the worker died or froze, so it may have to be paid for again. */
  isUpset: boolean;
};

/** What the model and the forge really did. Nothing here comes from Reeve's records. */
export class Evidence {
  readonly sittings: Sitting[] = [];
  /** Judged at the end, so that it hides nothing worse that the same race leads to. */
  readonly paidTwice: string[] = [];
  readonly bills: {
    day: string;
    item: Item;
    payer: Account;
    dollars: number;
    isAuthorsQuestion?: boolean;
  }[] = [];
  readonly merges: { step: number; day: string; pull: Pull; base: string; isOutOfTurn: boolean }[] = [];

  /** Of the sittings on exactly that matter, the opinions of each. */
  on(item: Item, { patch, base, words }: Matter): (Opinion | undefined)[][] {
    return this.sittings
      .filter((one) => one.item === item)
      .filter(({ matter }) => matter.patch === patch && matter.base === base && matter.words === words)
      .map(({ seats }) => [...seats.values()]);
  }

  objectionsTo(pull: Pull, patch: string): Sitting[] {
    return this.sittings.filter((one) => one.item === pull && one.matter.patch === patch && objected(one));
  }

  /** Whether the model has objected in sight of a line that the pull request still adds. */
  mayObjectTo(pull: Pull, edits: Edit[]): boolean {
    const lines = edits.flatMap((edit) => hunkOf(edit).added).filter((line) => line.startsWith("run("));
    const prompts = this.sittings
      .filter((one) => one.item === pull && objected(one))
      .flatMap((one) => one.prompts);
    return lines.some((line) => prompts.some((prompt) => prompt.includes(line)));
  }

  /** By the text that reached the model. A true picture needs no reader, and of a lock file its packages will do. */
  hasShown(pull: Pull, edit: Edit): boolean {
    if (isBinary(edit.after)) return isPicture(edit.after);
    const { added } = hunkOf(edit);
    const texts = edit.path === LOCK_FILE ? (added.join().match(/code\d+/g) ?? []) : added;
    const prompts = this.sittings.flatMap(({ item, prompts }) => (item === pull ? prompts : []));
    return texts.every((text) => prompts.some((prompt) => prompt.includes(text)));
  }
}

const objected = ({ seats }: Sitting) =>
  [...seats.values()].some((opinion) => opinion === "object" || opinion === "close");
