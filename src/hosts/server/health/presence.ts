import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { groupOf, type RepositoryName } from "../../../adapters/queue/port.ts";
import type { Store } from "../../../adapters/store/port.ts";
import { MINUTE, SECOND } from "../../../engine/backoff.ts";
import { storedUnder } from "../../../engine/documents.ts";
import { THIS_PROCESS } from "../../../engine/this-process.ts";
import { SERVERS, ServerHealth } from "./records.ts";

const RENEWED_EVERY = MINUTE;
const LASTS = 3 * MINUTE;

export type Served = Pick<ServerHealth, "repositories" | "isListWhole" | "listingFault" | "hasModel">;
type Setting = { store: Store; now(): Date; served(): Served; onFault(error: unknown): Promise<void> };

/** Says in the store which repositories this server has, for as long as it runs. Each replica has its own word. */
export class Presence {
  readonly #setting: Setting;
  readonly #key = SERVERS + randomUUID();
  readonly #startedAt: number;
  #said: { served: Served; at: number } | undefined;
  #renewing: Promise<void> | undefined;
  #stopTimer = () => {};

  constructor(setting: Setting) {
    this.#setting = setting;
    this.#startedAt = setting.now().getTime();
  }

  start(): Promise<void> {
    const renew = () => {
      this.#renewing ??= this.#renew()
        .catch(this.#setting.onFault)
        .finally(() => {
          this.#renewing = undefined;
        });
      return this.#renewing;
    };
    this.#stopTimer = THIS_PROCESS.repeat(SECOND, renew);
    return renew();
  }

  async stop(): Promise<void> {
    const { store, onFault } = this.#setting;
    this.#stopTimer();
    await this.#renewing;
    await store
      .get(this.#key)
      .then((own) => own && store.delete(own.key, own.version))
      .catch(onFault);
  }

  /** Whether a running server has it on its list. */
  async isListed(repository: RepositoryName): Promise<boolean> {
    const { store, now } = this.#setting;
    const isIt = (one: RepositoryName) => groupOf({ repository: one }) === groupOf({ repository });
    for await (const { value } of storedUnder(store, SERVERS)) {
      const server = ServerHealth.safeParse(value).data;
      if (server && server.until > now().getTime() && server.repositories.some(isIt)) return true;
    }
    return false;
  }

  async #renew(): Promise<void> {
    const { store, now } = this.#setting;
    const [served, at] = [this.#setting.served(), now().getTime()];
    if (this.#said && at < this.#said.at + RENEWED_EVERY && isDeepStrictEqual(served, this.#said.served))
      return;
    this.#said = { served, at };
    const own: ServerHealth = { format: 1, process: THIS_PROCESS.id(), at, until: at + LASTS, ...served };
    await store.put(this.#key, own, (await store.get(this.#key))?.version);
    // This one takes the place of those that died before it began. One that dies beside it leaves its list, to be missed.
    for await (const { key, value, version } of storedUnder(store, SERVERS)) {
      const other = ServerHealth.safeParse(value).data;
      const isGone =
        !other || (other.at < this.#startedAt && (other.until < at || THIS_PROCESS.hasEnded(other.process)));
      if (isGone) await store.delete(key, version);
    }
  }
}
