/** The fake's own time. It starts at the real time and, like GitHub's, shows whole seconds only. */
export class Clock {
  #ms = Date.now();
  /** While true, acts share one second. */
  frozen = false;

  now(): string {
    return new Date(this.#ms).toISOString().replace(/\.\d+Z$/, "Z");
  }

  /** The time of a new act: a second after the one before. */
  tick(): string {
    if (!this.frozen) this.#ms += 1000;
    return this.now();
  }

  /** A negative amount goes back, to stage something old. */
  advance(ms: number): void {
    this.#ms += ms;
  }
}
