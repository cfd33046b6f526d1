import { setTimeout as sleep } from "node:timers/promises";
import PgBoss from "pg-boss";
import { messageOf, ServiceError } from "../../domain/errors.ts";
import { digest } from "../../text/digest.ts";
import { inTransaction, type Postgres, withPostgres } from "../network/postgres-pool.ts";
import { groupOf, type Handler, Job, keyOf, type Queue, type WorkOptions } from "./port.ts";

// pg-boss 10 can neither renew an active job nor bring a delayed one forward. So a job is active only for
// the moment in which it moves between these queues.
const READY = "looks";
const DELAYED = "delayed";
/** A copy of each running job, which its worker keeps putting off. It falls due if the worker dies. */
const RUNNING = "running";
/** Version 0.1.0 made the first queue so, and its jobs are still fetched. "short" lets one job wait for each key. */
const POLICIES = { [READY]: "stately", [DELAYED]: "standard", [RUNNING]: "short" } as const;

/** Renewals, and looks for lapsed jobs, in the length of one lease. */
const BEATS = 4;
/** How soon an idle replica sees a job that another one added. */
const POLL_MS = 500;
/** "Look" in ASCII. Replicas that create a queue at once deadlock, so they take turns under this lock. */
const CREATION_LOCK = 0x4c6f6f6b;

export function openPgBossQueue(url: string, { leaseSeconds = 20 } = {}): Promise<Queue> {
  return withPostgres(url, async (postgres) => {
    const boss = new PgBoss({
      db: { executeSql: (text, values) => postgres.pool.query(text, values) },
      schema: "reeve_queue",
      schedule: false,
      maintenanceIntervalSeconds: Math.ceil(leaseSeconds / BEATS),
      expireInSeconds: leaseSeconds,
      retryLimit: 20,
    });
    const queue = new PgBossQueue(boss, postgres, leaseSeconds);
    await boss.start();
    await inTransaction(postgres, async (client) => {
      await client.query("SELECT pg_advisory_xact_lock($1)", [CREATION_LOCK]);
      for (const [name, policy] of Object.entries(POLICIES)) await boss.createQueue(name, { name, policy });
    }).catch(async (error: unknown) => {
      await boss.stop();
      throw error;
    });
    return queue;
  });
}

/** Jobs about the same thing have the same id, so pg-boss keeps one of them. */
const idOf = (job: Job) => digest(keyOf(job)).slice(0, 32);

class PgBossQueue implements Queue {
  readonly description: string;
  readonly #boss: PgBoss;
  readonly #postgres: Postgres;
  readonly #leaseSeconds: number;
  readonly #running = new Set<Promise<void>>();
  /** How many jobs each repository has added since the queue was empty. Each one ranks lower than the last. */
  readonly #added = new Map<string, number>();
  #onFault: (error: unknown) => void = () => {};
  #dispatching: Promise<void> | undefined;
  /** Aborted when there may be something new to start. */
  #news = new AbortController();
  #stopped: Promise<void> | undefined;

  constructor(boss: PgBoss, postgres: Postgres, leaseSeconds: number) {
    this.description = `pg-boss on ${postgres.description}`;
    this.#boss = boss;
    this.#postgres = postgres;
    this.#leaseSeconds = leaseSeconds;
    boss.on("error", this.#report);
  }

  add(job: Job, { delayMs = 0 } = {}): Promise<void> {
    return this.#add(job, delayMs).catch(this.#reject);
  }

  async work(handler: Handler, { workers, onFault }: WorkOptions): Promise<void> {
    if (onFault) this.#onFault = onFault;
    this.#dispatching = this.#dispatch(handler, workers);
  }

  async depth() {
    const sizeOf = (name: string) => this.#boss.getQueueSize(name).catch(this.#reject);
    return { ready: await sizeOf(READY), delayed: await sizeOf(DELAYED) };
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
    await this.#postgres.pool.end();
  }

  async #add(job: Job, delayMs: number): Promise<void> {
    const id = idOf(job);
    if (delayMs > 0) {
      if (!(await this.#boss.getJobById(READY, id))) await this.#delay(job, delayMs);
      return;
    }
    const rank = this.#added.get(groupOf(job)) ?? 0;
    const isNew = await this.#boss.send(READY, job, { id, singletonKey: id, priority: -rank });
    if (isNew) this.#added.set(groupOf(job), rank + 1);
    await this.#boss.deleteJob(DELAYED, id);
    this.#news.abort();
  }

  async #delay(job: Job, delayMs: number): Promise<void> {
    const id = idOf(job);
    const waiting = await this.#boss.getJobById(DELAYED, id);
    if (waiting && waiting.startAfter.getTime() <= Date.now() + delayMs) return;
    if (waiting) await this.#boss.deleteJob(DELAYED, id);
    await this.#boss.send(DELAYED, job, { id, startAfter: Math.ceil(delayMs) / 1000 });
  }

  /**
   * For a job whose key is running, and which has to run again afterwards. Under its usual id, an `add` at this
   * moment would cancel it and yet queue nothing. Those that are put back in the same moment still collapse.
   */
  async #putBack(job: Job): Promise<void> {
    const id = digest([keyOf(job), Math.floor(Date.now() / POLL_MS)]).slice(0, 32);
    await this.#boss.send(DELAYED, job, { id, startAfter: POLL_MS / 1000 });
  }

  async #dispatch(handler: Handler, workers: number): Promise<void> {
    while (!this.#stopped) {
      this.#news = new AbortController();
      const hasFetched = this.#running.size < workers && (await this.#startNext(handler).catch(this.#report));
      if (!hasFetched) await sleep(POLL_MS, undefined, { signal: this.#news.signal }).catch(() => {});
    }
  }

  async #startNext(handler: Handler): Promise<boolean> {
    for (const due of await this.#boss.fetch(DELAYED, { batchSize: 100 })) {
      await this.#add(Job.parse(due.data), 0);
      await this.#boss.deleteJob(DELAYED, due.id);
    }
    // A job from a lost replica goes first: it may hold a branch's turn to merge.
    for (const name of [RUNNING, READY]) {
      const [fetched] = await this.#boss.fetch(name);
      if (!fetched) continue;
      const job = Job.parse(fetched.data);
      const copy = await this.#sendCopy(job);
      if (!copy) await this.#putBack(job);
      await this.#boss.deleteJob(name, fetched.id);
      if (copy) this.#start(job, copy, handler);
      return true;
    }
    this.#added.clear();
    return false;
  }

  /** Null if another worker has the job's key. */
  #sendCopy(job: Job, options: PgBoss.SendOptions = {}): Promise<string | null> {
    return this.#boss.send(RUNNING, job, {
      singletonKey: keyOf(job),
      startAfter: this.#leaseSeconds,
      ...options,
    });
  }

  /** Whatever fails here leaves the copy to fall due. The item's own lease keeps the two workers apart. */
  #start(job: Job, copy: string, handler: Handler): void {
    let renewing: Promise<unknown> | undefined;
    const renew = () => {
      renewing = this.#renew(job, copy).catch(() => {});
    };
    const renewals = setInterval(renew, (this.#leaseSeconds * 1000) / BEATS);
    const run = handler(job)
      .finally(() => clearInterval(renewals))
      .then(async (again) => {
        await renewing;
        if (again?.againInMs !== undefined) await this.#add(job, again.againInMs);
        await this.#boss.deleteJob(RUNNING, copy);
      })
      .catch(this.#report)
      .finally(() => {
        this.#running.delete(run);
        this.#news.abort();
      });
    this.#running.add(run);
  }

  #renew(job: Job, id: string): Promise<void> {
    return inTransaction(this.#postgres, async (client) => {
      const db: PgBoss.Db = { executeSql: (text, values) => client.query(text, values) };
      // Once another worker has taken the job over, this copy is gone.
      if ((await this.#boss.getJobById(RUNNING, id, { db, includeArchive: false }))?.state !== "created")
        return;
      await this.#boss.deleteJob(RUNNING, id, { db });
      await this.#sendCopy(job, { id, db });
    });
  }

  readonly #report = (cause: unknown): void => this.#onFault(this.#fault(cause));
  readonly #reject = (cause: unknown): Promise<never> => Promise.reject(this.#fault(cause));

  #fault(cause: unknown): ServiceError {
    const message = `The queue (${this.description}) failed: ${messageOf(cause)}`;
    return new ServiceError({ message, transient: true, cause });
  }
}
