import { type Logger, pino } from "pino";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Job, Queue } from "../../adapters/queue/port.ts";
import { describeFault } from "../../app/faults.ts";
import type { Host } from "../../app/host.ts";
import { maskFor } from "../../app/output.ts";
import type { LogEntry } from "../../engine/log.ts";
import type { JobResult } from "../../engine/scheduler.ts";

export type DeliveryResult = "queued" | "ignored" | "unsigned" | "too-large" | "malformed" | "failed";

const SECONDS = [0.05, 0.25, 1, 5, 15, 60, 300];

/** Logs and metrics. No label takes a value from outside, and a fault's text is masked before it is logged. */
export class Telemetry {
  readonly log: Logger;
  readonly registry = new Registry();
  readonly #host: Host;
  readonly #deliveries: Counter<"result">;
  readonly #jobs: Histogram<"kind" | "result">;

  constructor(host: Host) {
    this.#host = host;
    this.log = pino(
      {
        base: undefined,
        level: host.env.REEVE_DEBUG ? "debug" : "info",
        timestamp: pino.stdTimeFunctions.isoTime,
        formatters: { level: (level) => ({ level }) },
      },
      { write: (line) => void host.stdout.write(line) },
    );
    const registers = [this.registry];
    this.#deliveries = new Counter({
      name: "reeve_deliveries_total",
      help: "Webhook deliveries, by what became of them.",
      labelNames: ["result"],
      registers,
    });
    this.#jobs = new Histogram({
      name: "reeve_job_seconds",
      help: "How long jobs took.",
      labelNames: ["kind", "result"],
      buckets: SECONDS,
      registers,
    });
    collectDefaultMetrics({ register: this.registry });
  }

  /** Adds the figures that are read at each scrape. */
  watch(queue: Pick<Queue, "depth">, countRepositories: () => number): void {
    const registers = [this.registry];
    new Gauge({
      name: "reeve_queue_jobs",
      help: "Jobs that could start now, and jobs that wait for their time.",
      labelNames: ["state"],
      registers,
      async collect() {
        // An outage of the queue is when the other figures matter most.
        const depth = await queue.depth().catch(() => ({}));
        this.reset();
        for (const [state, jobs] of Object.entries<number>(depth)) this.set({ state }, jobs);
      },
    });
    new Gauge({
      name: "reeve_repositories",
      help: "Repositories that are swept.",
      registers,
      collect() {
        this.set(countRepositories());
      },
    });
  }

  delivered(result: DeliveryResult): void {
    this.#deliveries.inc({ result });
  }

  startJob({ subject }: Job): (result: JobResult) => void {
    const end = this.#jobs.startTimer({ kind: subject.kind });
    return (result) => void end({ result });
  }

  /** Reasons can quote people and the model, so they stay in the store, where `reeve explain` reads them. */
  async acted({ action, outcome }: LogEntry, fields: object): Promise<void> {
    const level = outcome === "not-sent" ? "debug" : "info";
    this.log[level]({ ...fields, action: await maskFor(this.#host)(action), outcome }, "Acted");
  }

  describe(error: unknown): Promise<string> {
    return describeFault(this.#host, error);
  }

  async fault(message: string, error: unknown, fields: object = {}): Promise<void> {
    this.log.error({ ...fields, fault: await this.describe(error) }, message);
  }
}
