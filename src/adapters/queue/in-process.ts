import PQueue from "p-queue";
import { groupOf, type Handler, type Job, keyOf, type Queue } from "./port.ts";

/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** It lives in memory. What waits when the process ends is found again by the next one's first sweep. */
export class InProcessQueue implements Queue {
  readonly description = "in this process";
  /** Holds one turn for each ready job. Which job gets a turn is decided when it comes. */
  readonly #turns = new PQueue({ autoStart: false });
  readonly #delayed = new Map<string, { at: number; timer: NodeJS.Timeout }>();
  /** By repository, the one that was served longest ago first. */
  readonly #ready = new Map<string, Map<string, Job>>();
  readonly #running = new Map<string, { group: string; isWantedAgain: boolean }>();
  #handler: Handler | undefined;
  #isStopped = false;

  async add(job: Job, { delayMs = 0 } = {}): Promise<void> {
    this.#add(job, delayMs);
  }

  async work(handler: Handler, { workers }: { workers: number }): Promise<void> {
    this.#handler = handler;
    this.#turns.concurrency = workers;
    this.#turns.start();
  }

  async depth() {
    return { ready: this.#turns.size, delayed: this.#delayed.size };
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#turns.clear();
    for (const key of this.#delayed.keys()) this.#cancelDelay(key);
    await this.#turns.onIdle();
  }

  #add(job: Job, delayMs: number): void {
    const [key, group] = [keyOf(job), groupOf(job)];
    const running = this.#running.get(key);
    if (this.#isStopped || running?.isWantedAgain || this.#ready.get(group)?.has(key)) return;
    const at = performance.now() + delayMs;
    if (delayMs > 0 && at >= (this.#delayed.get(key)?.at ?? Number.POSITIVE_INFINITY)) return;
    this.#cancelDelay(key);
    if (delayMs > 0) {
      const timer = setTimeout(() => this.#add(job, 0), Math.min(delayMs, LONGEST_TIMER_MS));
      this.#delayed.set(key, { at, timer });
    } else if (running) {
      running.isWantedAgain = true;
    } else {
      this.#ready.set(group, (this.#ready.get(group) ?? new Map<string, Job>()).set(key, job));
      void this.#turns.add(() => this.#takeTurn());
    }
  }

  #cancelDelay(key: string): void {
    clearTimeout(this.#delayed.get(key)?.timer);
    this.#delayed.delete(key);
  }

  async #takeTurn(): Promise<void> {
    const job = this.#takeNext();
    if (!job) return;
    const run = { group: groupOf(job), isWantedAgain: false };
    this.#running.set(keyOf(job), run);
    const result = await this.#handler?.(job).catch(() => undefined);
    this.#running.delete(keyOf(job));
    if (run.isWantedAgain) this.#add(job, 0);
    else if (result) this.#add(job, result.againInMs);
  }

  /** The oldest job of the repository that holds the fewest workers. */
  #takeNext(): Job | undefined {
    const busy = [...this.#running.values()];
    let best: { group: string; jobs: Map<string, Job>; workers: number } | undefined;
    for (const [group, jobs] of this.#ready) {
      const workers = busy.filter((run) => run.group === group).length;
      if (!best || workers < best.workers) best = { group, jobs, workers };
      if (workers === 0) break;
    }
    const [job] = best?.jobs.values() ?? [];
    if (!best || !job) return undefined;
    best.jobs.delete(keyOf(job));
    this.#ready.delete(best.group);
    if (best.jobs.size > 0) this.#ready.set(best.group, best.jobs);
    return job;
  }
}
