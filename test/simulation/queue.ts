import type { Link } from "./link.ts";
import type { World } from "./world/world.ts";

const LEASE_MS = 20_000;

/** `sweep`, a `poll`, or an item such as `pull 1`. */
export type Job = string;

/** Keeps the promises of the queue's port: waiting jobs collapse, and a job has one lease at a time. */
export class Queue {
  readonly #world: World;
  readonly #waiting = new Map<Job, number>();
  readonly #leases = new Map<Link, { job: Job }>();
  readonly #idle: ((job: Job) => void)[] = [];
  /** Jobs that are put off past this stay waiting, or no history would end. */
  #horizon = 0;

  constructor(world: World) {
    this.#world = world;
  }

  get isAtRest(): boolean {
    return this.#leases.size === 0;
  }

  runUntil(horizon: number): void {
    this.#horizon = horizon;
    for (const [job, due] of this.#waiting) this.add(job, Math.max(0, due - this.#world.clock.now));
  }

  add(job: Job, delay = 0): void {
    const { clock } = this.#world;
    const due = clock.now + delay;
    this.#waiting.set(job, Math.min(due, this.#waiting.get(job) ?? due));
    if (delay === 0 || due <= this.#horizon) clock.after(delay, () => this.#handOut());
  }

  take(link: Link): Promise<Job> {
    return new Promise((start) => {
      this.#idle.push((job) => {
        this.#leases.set(link, { job });
        start(job);
      });
      this.#handOut();
    });
  }

  finish(link: Link, againIn: number | undefined): void {
    const lease = this.#leases.get(link);
    this.#leases.delete(link);
    if (lease && againIn !== undefined) this.add(lease.job, againIn);
  }

  /** The worker is dead or frozen, so it renews its lease no more. */
  stopRenewing(link: Link): void {
    const { clock, journal } = this.#world;
    const lease = this.#leases.get(link);
    clock.after(LEASE_MS, () => {
      if (!lease || this.#leases.get(link) !== lease) return;
      journal.count("fault: expired lease");
      journal.say(link.name, `!! its lease on ${lease.job} expires`);
      this.finish(link, 0);
    });
  }

  #handOut(): void {
    const { clock, dice } = this.#world;
    for (const [job, due] of this.#waiting) {
      if (this.#idle.length === 0) return;
      if (due > clock.now || [...this.#leases.values()].some((lease) => lease.job === job)) continue;
      this.#waiting.delete(job);
      this.#idle.splice(dice.between(0, this.#idle.length - 1), 1)[0](job);
    }
  }
}
