type Event = { at: number; run(): void };

/** A tick that is queued from a promise's callback runs once no promise can go on. */
const untilAllWait = () => new Promise((resume) => process.nextTick(resume));

/** Owns the clock. It runs one event at a time, and lets the product go on until all of it waits again. */
export class Scheduler {
  now: number;
  /** The next is the last. */
  readonly #events: Event[] = [];

  constructor(start: number) {
    this.now = start;
  }

  after(delay: number, run: () => void): void {
    const at = this.now + delay;
    this.#events.splice(this.#events.findLastIndex((event) => event.at > at) + 1, 0, { at, run });
  }

  /** Undefined if nothing else comes first, in which case the time has passed already. */
  wait(delay: number): Promise<void> | undefined {
    const next = this.#events.at(-1);
    if (next && next.at <= this.now + delay) return new Promise((resume) => this.after(delay, resume));
    this.now += delay;
    return undefined;
  }

  async runOut(isOver: () => boolean): Promise<void> {
    await Promise.resolve();
    for (await untilAllWait(); !isOver(); await untilAllWait()) {
      const event = this.#events.pop();
      if (!event) return;
      this.now = event.at;
      event.run();
    }
  }
}
