import { isDeepStrictEqual } from "node:util";
import { HOUR } from "../../engine/backoff.ts";
import { RepoContext, type Wiring } from "../../engine/repo-context.ts";
import { Sweep } from "./sweep.ts";

/** A name can pass to another repository, and the default branch can change. Asking spends rate limit. */
const IDENTITY_LASTS = HOUR;

type Setting = { wire(): Promise<Wiring>; onOpened(repo: RepoContext): void; now(): Date };

/** What is kept of a repository between its jobs. */
export class Desk {
  sweep = new Sweep();
  lastFault: string | undefined;
  readonly #setting: Setting;
  #repo: RepoContext | undefined;
  #opening: Promise<RepoContext> | undefined;
  #sureUntil = 0;

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  get isOpen(): boolean {
    return this.#repo !== undefined;
  }

  /** The next job asks the forge again what this name stands for. */
  doubt(): void {
    this.#sureUntil = 0;
  }

  /** With the policy read afresh. */
  async repo(): Promise<RepoContext> {
    const known = this.#repo;
    const repo = known && this.#setting.now().getTime() < this.#sureUntil ? known : await this.#openOnce();
    if (repo === known) await repo.reload();
    return repo;
  }

  #openOnce(): Promise<RepoContext> {
    this.#opening ??= this.#open().finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  async #open(): Promise<RepoContext> {
    const { wire, onOpened, now } = this.#setting;
    const wiring = await wire();
    // The steward is kept if it can be, since its cache is what makes a poll free.
    if (!this.#repo || !isDeepStrictEqual(wiring.forge.repository, this.#repo.wiring.forge.repository)) {
      this.#repo = await RepoContext.open(wiring);
      this.sweep = new Sweep();
      onOpened(this.#repo);
    }
    this.#sureUntil = now().getTime() + IDENTITY_LASTS;
    return this.#repo;
  }
}
