import type { Site } from "../../adapters/forge/address.ts";
import { ServiceError } from "../../domain/errors.ts";

type Spender = { site: Site; owner: string };

/** Until when each rate limit holds. A token has one, and an App has one for each installation. */
export class Quotas {
  readonly #until = new Map<string, number>();
  readonly #isApp: boolean;
  readonly #now: () => Date;

  constructor({ isApp, now }: { isApp: boolean; now: () => Date }) {
    this.#isApp = isApp;
    this.#now = now;
  }

  /** Zero if requests may go out. */
  waitMs(spender: Spender): number {
    return Math.max(0, (this.#until.get(this.#keyOf(spender)) ?? 0) - this.#now().getTime());
  }

  /** Takes in a fault, which may be a rate limit. */
  note(spender: Spender, error: unknown): void {
    if (!(error instanceof ServiceError) || error.retryAfterMs === undefined) return;
    const wait = Math.max(error.retryAfterMs, this.waitMs(spender));
    this.#until.set(this.#keyOf(spender), this.#now().getTime() + wait);
  }

  #keyOf({ site, owner }: Spender): string {
    return this.#isApp && site.kind === "github" ? `${site.host}/${owner.toLowerCase()}` : site.host;
  }
}
