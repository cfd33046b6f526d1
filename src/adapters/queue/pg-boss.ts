import { setTimeout as sleep } from "node:timers/promises";
import PgBoss from "pg-boss";
import { messageOf, ServiceError } from "../../domain/errors.ts";
import { type Postgres, withPostgres } from "../store/postgres-pool.ts";
import {
  bringForward,
  type Claim,
  claimNext,
  countWaiting,
  ensureQueue,
  finish,
  QUEUE,
  renew,
  SCHEMA,
} from "./pg-boss-claims.ts";
import { type Handler, Job, keyOf, type Queue, type WorkOptions } from "./port.ts";

const LEASE_SECONDS = 20;
/** Renewals, and looks for lapsed leases, in the length of one lease. */
const BEATS = 4;
/** How soon an idle replica sees a job that another one added. */
const POLL_MS = 500;
/** A job that keeps killing its replica is dropped at last. A sweep finds its item again. */
const ATTEMPTS = 20;

export function openPgBossQueue(url: string, { leaseSeconds = LEASE_SECONDS } = {}): Promise<Queue> {
  return withPostgres(url, async (postgres) => {
    const boss = new PgBoss({
      db: { executeSql: (text, values) => postgres.pool.query(text, values) },
      schema: SCHEMA,
      schedule: false,
      maintenanceIntervalSeconds: Math.ceil(leaseSeconds / BEATS),
    });
    const queue = new SharedQueue(boss, postgres, leaseSeconds);
    await boss.start();
    await ensureQueue(postgres.pool).catch(async (error: unknown) => {
      await boss.stop();
      throw error;
    });
    return queue;
  });
}

class SharedQueue implements Queue {
  readonly description: string;
  readonly #boss: PgBoss;
  readonly #pool: Postgres["pool"];
  readonly #leaseSeconds: number;
  readonly #running = new Set<Promise<void>>();
  #onFault: (error: unknown) => void = () => {};
  #dispatching: Promise<void> | undefined;
  /** Aborted when there may be something new to start. */
  #news = new AbortController();
  #stopped: Promise<void> | undefined;

  constructor(boss: PgBoss, { pool, description }: Postgres, leaseSeconds: number) {
    this.description = `pg-boss on ${description}`;
    this.#boss = boss;
    this.#pool = pool;
    this.#leaseSeconds = leaseSeconds;
    boss.on("error", (error) => this.#onFault(this.#fault(error)));
  }

  add(job: Job, { delayMs = 0 } = {}): Promise<void> {
    return this.#guarded(async () => {
      const key = keyOf(job);
      const id = await this.#boss.send(QUEUE, job, {
        singletonKey: key,
        startAfter: Math.ceil(delayMs) / 1000,
        expireInSeconds: this.#leaseSeconds,
        retryLimit: ATTEMPTS,
      });
      if (id === null) await bringForward(this.#pool, key, delayMs);
      if (delayMs <= 0) this.#news.abort();
    });
  }

  async work(handler: Handler, { workers, onFault }: WorkOptions): Promise<void> {
    if (onFault) this.#onFault = onFault;
    this.#dispatching = this.#dispatch(handler, workers);
  }

  depth() {
    return this.#guarded(() => countWaiting(this.#pool));
  }

  stop(): Promise<void> {
    this.#stopped ??= this.#drain();
    this.#news.abort();
    return this.#stopped;
  }

  async #drain(): Promise<void> {
    await this.#dispatching;
    await Promise.all(this.#running);
    await this.#boss.stop();
    await this.#pool.end();
  }

  async #dispatch(handler: Handler, workers: number): Promise<void> {
    let lastGroup = "";
    let isFailing = false;
    while (!this.#stopped) {
      this.#news = new AbortController();
      try {
        const claim = this.#running.size < workers ? await claimNext(this.#pool, lastGroup) : undefined;
        isFailing = false;
        if (claim) {
          lastGroup = claim.group;
          this.#start(claim, handler);
          continue;
        }
      } catch (error) {
        // One report for an outage, not two a second.
        if (!isFailing) this.#onFault(this.#fault(error));
        isFailing = true;
      }
      await sleep(POLL_MS, undefined, { signal: this.#news.signal }).catch(() => {});
    }
  }

  #start(claim: Claim, handler: Handler): void {
    // A job that lapses is only handed out again. The item's own lease keeps the two workers apart.
    const renewals = setInterval(
      () => renew(this.#pool, claim).catch(() => {}),
      (this.#leaseSeconds * 1000) / BEATS,
    );
    const run = this.#run(claim, handler)
      .catch(this.#onFault)
      .finally(() => {
        clearInterval(renewals);
        this.#running.delete(run);
        this.#news.abort();
      });
    this.#running.add(run);
  }

  /** Whatever rejects here leaves the job to lapse, and so to run again. */
  async #run(claim: Claim, handler: Handler): Promise<void> {
    const job = Job.parse(claim.data);
    const again = await handler(job);
    if (again) await this.add(job, { delayMs: again.againInMs });
    await this.#guarded(() => finish(this.#pool, claim));
  }

  #guarded<T>(work: () => Promise<T>): Promise<T> {
    return work().catch((error: unknown) => Promise.reject(this.#fault(error)));
  }

  #fault(cause: unknown): ServiceError {
    const message = `The queue (${this.description}) failed: ${messageOf(cause)}`;
    return new ServiceError({ message, transient: true, cause });
  }
}
