/** The dollars of one review, shared by calls that may run side by side. */
export class Allowance {
  readonly #cap: number;
  #spent = 0;
  readonly #holds = new Set<{ dollars: number }>();
  #waiting: (() => void)[] = [];

  constructor(cap: number) {
    this.#cap = cap;
  }

  /** Gives the function that ends the hold with the real cost, or undefined if the dollars are not there. */
  async hold(dollars: number): Promise<((cost: number) => void) | undefined> {
    while (dollars > 0 && this.#taken() + dollars > this.#cap) {
      if (this.#holds.size === 0) return undefined;
      // Calls in flight mostly cost far less than they hold.
      await new Promise<void>((wake) => this.#waiting.push(wake));
    }
    const hold = { dollars };
    this.#holds.add(hold);
    return (cost) => {
      this.#holds.delete(hold);
      this.#spent += cost;
      for (const wake of this.#waiting.splice(0)) wake();
    };
  }

  #taken(): number {
    return [...this.#holds].reduce((sum, { dollars }) => sum + dollars, this.#spent);
  }
}
