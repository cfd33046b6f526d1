import type { Scheduler } from "./scheduler.ts";

export type Counts = Record<string, number>;
export type Breach = { rule: string; detail: string };

export function addCounts(sum: Counts, more: Counts): void {
  for (const [kind, count] of Object.entries(more)) sum[kind] = (sum[kind] ?? 0) + count;
}

/** What happened in one history. It ends at the first breach. */
export class Journal {
  readonly counts: Counts = {};
  /** Kept only on request, since most of a history's time would go into it. */
  readonly trace: string[] | undefined;
  /** One merge can break several rules. */
  readonly breaches: Breach[] = [];
  readonly #clock: Scheduler;

  constructor(clock: Scheduler, isTraced: boolean) {
    this.#clock = clock;
    this.trace = isTraced ? [] : undefined;
  }

  get isBreached(): boolean {
    return this.breaches.length > 0;
  }

  count(kind: string): void {
    this.counts[kind] = (this.counts[kind] ?? 0) + 1;
  }

  say(who: string, what: string): void {
    if (!this.trace || (this.isBreached && who !== "BREACH")) return;
    const time = new Date(this.#clock.now).toISOString();
    // A train's name is drawn at random, and decides nothing.
    const told = what.replace(/(?<=train[- ])[0-9a-f]{12}/g, "…");
    this.trace.push(`day ${Number(time.slice(8, 10))} ${time.slice(11, 23)}  ${who.padEnd(10)} ${told}`);
  }

  require(holds: unknown, rule: string, detail: string): void {
    if (holds || this.breaches.some((breach) => breach.rule === rule)) return;
    this.say("BREACH", `${rule}: ${detail}`);
    this.breaches.push({ rule, detail });
  }
}
