import { isDeepStrictEqual } from "node:util";
import { HOUR } from "../../engine/backoff.ts";
import { Steward, type Wiring } from "../../engine/repo-context.ts";
import { Sweep } from "./sweep.ts";

/** A name can pass to another repository, and the default branch can change. Asking spends rate limit. */
const IDENTITY_LASTS = HOUR;

type Setting = { wire(): Promise<Wiring>; onOpened(steward: Steward): void; now(): Date };

/** What is kept of a repository between its jobs. */
export class Desk {
  sweep = new Sweep();
  lastFault: string | undefined;
  readonly #setting: Setting;
  #steward: Steward | undefined;
  #opening: Promise<Steward> | undefined;
  #sureUntil = 0;

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  get isOpen(): boolean {
    return this.#steward !== undefined;
  }

  /** The next job asks the forge again what this name stands for. */
  doubt(): void {
    this.#sureUntil = 0;
  }

  /** With the policy read afresh. */
  async steward(): Promise<Steward> {
    const known = this.#steward;
    const steward = known && this.#setting.now().getTime() < this.#sureUntil ? known : await this.#openOnce();
    if (steward === known) await steward.reload();
    return steward;
  }

  #openOnce(): Promise<Steward> {
    this.#opening ??= this.#open().finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  async #open(): Promise<Steward> {
    const { wire, onOpened, now } = this.#setting;
    const wiring = await wire();
    // The steward is kept if it can be, since its cache is what makes a poll free.
    if (
      !this.#steward ||
      !isDeepStrictEqual(wiring.forge.repository, this.#steward.wiring.forge.repository)
    ) {
      this.#steward = await Steward.open(wiring);
      this.sweep = new Sweep();
      onOpened(this.#steward);
    }
    this.#sureUntil = now().getTime() + IDENTITY_LASTS;
    return this.#steward;
  }
}
