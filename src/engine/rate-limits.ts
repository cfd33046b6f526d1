import { groupOf, type RepositoryName } from "../adapters/queue/port.ts";
import { ServiceError } from "../domain/errors.ts";

/** Until when each rate limit holds. Repositories with the same `keyOf` share one. */
export class RateLimits {
  readonly #until = new Map<string, number>();
  readonly #now: () => Date;
  readonly #keyOf: (repository: RepositoryName) => string;

  constructor(now: () => Date, keyOf = (repository: RepositoryName) => groupOf({ repository })) {
    this.#now = now;
    this.#keyOf = keyOf;
  }

  /** Zero if requests may go out. */
  waitMs(repository: RepositoryName): number {
    return Math.max(0, (this.#until.get(this.#keyOf(repository)) ?? 0) - this.#now().getTime());
  }

  /** Takes in a fault, which may be a rate limit. */
  note(repository: RepositoryName, error: unknown): void {
    if (!(error instanceof ServiceError) || error.retryAfterMs === undefined) return;
    const wait = Math.max(error.retryAfterMs, this.waitMs(repository));
    this.#until.set(this.#keyOf(repository), this.#now().getTime() + wait);
  }
}
