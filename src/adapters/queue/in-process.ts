import { groupOf, type Handler, type Job, keyOf, type Queue } from "./port.ts";

/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** A job that takes longer is waiting for a model, or for a test suite. */
const SLOW_AFTER_MS = 5_000;

export type Running = { job: Job; isSlow: boolean; isWantedAgain: boolean; ended?: Promise<void> };

type Options = {
  now?(): Date;
  /** A limit beside the number of workers. It is asked again when a job ends or becomes slow. */
  mayStart?(job: Job, running: Running[]): boolean;
};

/** It lives in memory. What waits when the process ends is found again by the next one's first sweep. */
export class InProcessQueue implements Queue {
  readonly description = "in this process";
  readonly #options: Required<Options>;
  readonly #delayed = new Map<string, { job: Job; at: number; timer: NodeJS.Timeout }>();
  /** By repository, the one that was served longest ago first. */
  readonly #ready = new Map<string, Map<string, Job>>();
  readonly #running = new Map<string, Running>();
  #handler: Handler = async () => undefined;
  #workers = 0;
  #isStopped = false;

  constructor({ now = () => new Date(), mayStart = () => true }: Options = {}) {
    this.#options = { now, mayStart };
  }

  async add(job: Job, { delayMs = 0 } = {}): Promise<void> {
    this.#add(job, delayMs);
    if (this.#options.mayStart(job, [...this.#running.values()])) this.#startAll();
  }

  async work(handler: Handler, { workers }: { workers: number }): Promise<void> {
    this.#handler = handler;
    this.#workers = workers;
    this.#startAll();
  }

  async depth() {
    const ready = [...this.#ready.values()].reduce((sum, jobs) => sum + jobs.size, 0);
    return { ready, delayed: this.#delayed.size };
  }

  /** Timers stand still while a machine sleeps. This goes by the clock. */
  wakeDue(): void {
    const now = this.#options.now().getTime();
    for (const { job, at } of this.#delayed.values()) if (at <= now) void this.add(job);
  }

  /** Resolves once no job runs. */
  async idle(): Promise<void> {
    for (const { ended } of this.#running.values()) await ended;
  }

  stop(): Promise<void> {
    this.#isStopped = true;
    this.#ready.clear();
    for (const key of this.#delayed.keys()) this.#cancelDelay(key);
    return this.idle();
  }

  #add(job: Job, delayMs: number): void {
    const [key, group] = [keyOf(job), groupOf(job)];
    const running = this.#running.get(key);
    if (this.#isStopped || running?.isWantedAgain || this.#ready.get(group)?.has(key)) return;
    const at = this.#options.now().getTime() + delayMs;
    if (delayMs > 0 && at >= (this.#delayed.get(key)?.at ?? Number.POSITIVE_INFINITY)) return;
    this.#cancelDelay(key);
    if (delayMs > 0) {
      const timer = setTimeout(() => this.add(job), Math.min(delayMs, LONGEST_TIMER_MS));
      this.#delayed.set(key, { job, at, timer });
    } else if (running) {
      running.isWantedAgain = true;
    } else {
      this.#ready.set(group, (this.#ready.get(group) ?? new Map<string, Job>()).set(key, job));
    }
  }

  #cancelDelay(key: string): void {
    clearTimeout(this.#delayed.get(key)?.timer);
    this.#delayed.delete(key);
  }

  #startAll(): void {
    while (this.#running.size < this.#workers) {
      const job = this.#takeNext();
      if (!job) return;
      const run: Running = { job, isSlow: false, isWantedAgain: false };
      this.#running.set(keyOf(job), run);
      run.ended = this.#run(run);
    }
  }

  async #run(run: Running): Promise<void> {
    const timer = setTimeout(() => {
      run.isSlow = true;
      this.#startAll();
    }, SLOW_AFTER_MS);
    const { againInMs } = (await this.#handler(run.job).catch(() => undefined)) ?? {};
    clearTimeout(timer);
    this.#running.delete(keyOf(run.job));
    if (run.isWantedAgain) this.#add(run.job, 0);
    else if (againInMs !== undefined) this.#add(run.job, againInMs);
    this.#startAll();
  }

  /** The oldest job that may start, of the repository that holds the fewest workers. */
  #takeNext(): Job | undefined {
    const running = [...this.#running.values()];
    const busyGroups = running.map(({ job }) => groupOf(job));
    let best: { job: Job; jobs: Map<string, Job>; workers: number } | undefined;
    for (const [group, jobs] of this.#ready) {
      const workers = busyGroups.filter((busy) => busy === group).length;
      if (best && workers >= best.workers) continue;
      for (const job of jobs.values()) {
        if (!this.#options.mayStart(job, running)) continue;
        best = { job, jobs, workers };
        break;
      }
      if (best?.workers === 0) break;
    }
    if (!best) return undefined;
    best.jobs.delete(keyOf(best.job));
    this.#ready.delete(groupOf(best.job));
    if (best.jobs.size > 0) this.#ready.set(groupOf(best.job), best.jobs);
    return best.job;
  }
}
