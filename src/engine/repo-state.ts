import { isDeepStrictEqual } from "node:util";
import { DAY, HOUR } from "./backoff.ts";
import type { Candidate } from "./handler.ts";
import type { ItemKind } from "./item-kinds.ts";
import { RepoContext, type Wiring } from "./repo-context.ts";

/** A name can pass to another repository, and the default branch can change. Asking spends rate limit. */
const IDENTITY_LASTS = HOUR;

type Swept = { fingerprint: string; dueAt: number };

/** What the scheduler keeps of a repository between its jobs. It lives in memory. */
export class RepoState {
  repo: RepoContext | undefined;
  /** The message of the fault that was last reported. */
  lastFault: string | undefined;
  /** After this time, the forge is asked again what the name stands for. */
  trustedUntil = 0;
  /** What sweeps have listed and no job has yet looked at, by job key. */
  readonly listed = new Map<string, Candidate>();
  readonly #swept = new Map<ItemKind, Map<number, Swept>>();
  #opening: Promise<RepoContext> | undefined;

  /** Jobs that ask together share one opening. */
  open(wire: () => Promise<Wiring>, onOpened: (repo: RepoContext) => void): Promise<RepoContext> {
    this.#opening ??= this.#open(wire, onOpened).finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  /** The next sweep finds every item due. */
  forgetSweeps(): void {
    this.#swept.clear();
  }

  /** Calls `queue` for each candidate that has changed since the last sweep. */
  async sweep(
    kind: ItemKind,
    candidates: Candidate[],
    now: number,
    queue: (one: Candidate) => Promise<void>,
  ) {
    const swept = new Map<number, Swept>();
    for (const candidate of candidates) {
      const { number, fingerprint } = candidate;
      const last = this.#swept.get(kind)?.get(number);
      const isUnchanged = last?.fingerprint === fingerprint;
      if (isUnchanged && last.dueAt > now) {
        swept.set(number, last);
        continue;
      }
      await queue(candidate);
      // Forges count in whole seconds, so a second change may alter no listing: a changed item gets one more
      // look. After that its job asks for its own, and the daily one is in case that job is lost.
      swept.set(number, { fingerprint, dueAt: isUnchanged ? now + DAY : now });
    }
    this.#swept.set(kind, swept);
  }

  async #open(wire: () => Promise<Wiring>, onOpened: (repo: RepoContext) => void): Promise<RepoContext> {
    const wiring = await wire();
    // The context is kept if it can be, since its cache is what makes a poll free.
    if (!this.repo || !isDeepStrictEqual(wiring.forge.repository, this.repo.wiring.forge.repository)) {
      this.repo = await RepoContext.open(wiring);
      this.forgetSweeps();
      onOpened(this.repo);
    }
    this.trustedUntil = wiring.now().getTime() + IDENTITY_LASTS;
    return this.repo;
  }
}
