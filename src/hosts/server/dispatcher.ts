import type { Site } from "../../adapters/forge/address.ts";
import type { ForgeEvent } from "../../adapters/forge/events-port.ts";
import type { Job, Queue } from "../../adapters/queue/port.ts";
import type { Plans } from "../../app/handlers.ts";
import type { Host } from "../../app/host.ts";
import { nameOf } from "../../app/local-run.ts";
import { MINUTE, SECOND } from "../../engine/backoff.ts";
import type { Scheduler } from "../../engine/scheduler.ts";
import { idOf, type Repositories } from "./repositories.ts";
import type { Telemetry } from "./telemetry.ts";

/** How often installations are listed, and a repository that sends webhooks is swept. */
const HEALING_MS = 5 * MINUTE;
/** One that has been silent for longer may have lost its hook, so it is polled again. */
const SILENCE_MS = 60 * MINUTE;
/** Replicas poll at the same times by the clock. Their sweeps wait this long, and so collapse into one. */
const GATHERING_MS = SECOND;

/** How long a sweep counts as recent: until a second one in a row has been missed, and never for long. */
export function freshFor(pollMs: number, takesWebhooks: boolean): number {
  return 2 * (takesWebhooks ? HEALING_MS : Math.min(pollMs, HEALING_MS)) + MINUTE;
}

type Setting = {
  host: Pick<Host, "now" | "sleep">;
  queue: Pick<Queue, "add"> & { addDelivered(job: Job): Promise<void> };
  repositories: Repositories;
  scheduler: Scheduler<Plans>;
  telemetry: Telemetry;
  pollMs: number;
  isApp: boolean;
};

/** Turns deliveries, and the passing of time, into jobs. */
export class Dispatcher {
  readonly #setting: Setting;
  #times = new Map<string, { sweptAt?: number; heardAt?: number }>();
  #listAt = 0;
  /** An App has one hook for all its repositories, so one delivery shows that it works for all. */
  #appHeardAt = 0;
  #nap = new AbortController();

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  readonly receive = async (site: Site, event: ForgeEvent): Promise<boolean> => {
    const { repositories, queue, scheduler, host, isApp } = this.#setting;
    const { repository, subject, changesInstallations = false } = event;
    if (isApp && site.hasApps) this.#appHeardAt = host.now().getTime();
    if (changesInstallations) {
      this.#listAt = 0;
      this.#nap.abort();
    }
    const address = repository && repositories.admit(nameOf({ site, ...repository }));
    if (!subject || !address) return changesInstallations;
    if (event.changesRepository) {
      scheduler.reopen(nameOf(address));
      return true;
    }
    await queue.addDelivered({ repository: nameOf(address), subject });
    const times = this.#times.get(idOf(address));
    if (times) times.heardAt = host.now().getTime();
    return true;
  };

  /** Queues sweeps until it is stopped. It outlasts any fault. */
  async run(stop: AbortSignal): Promise<void> {
    const { host, telemetry, pollMs } = this.#setting;
    stop.addEventListener("abort", () => this.#nap.abort());
    while (!stop.aborted) {
      this.#nap = new AbortController();
      await this.#list().catch((error) => telemetry.fault("The installations could not be listed", error));
      if (stop.aborted) return;
      await this.#sweep().catch((error) => telemetry.fault("A sweep could not be queued", error));
      await host.sleep(pollMs - (host.now().getTime() % pollMs), this.#nap.signal);
    }
  }

  async #list(): Promise<void> {
    const { host, repositories, scheduler } = this.#setting;
    if (host.now().getTime() < this.#listAt) return;
    this.#listAt = host.now().getTime() + HEALING_MS;
    await repositories.refresh().catch((error: unknown) => {
      this.#listAt = 0;
      throw error;
    });
    scheduler.keepOnly(repositories.all().map(nameOf));
  }

  async #sweep(): Promise<void> {
    const { host, repositories, queue, pollMs } = this.#setting;
    const now = host.now().getTime();
    const addresses = repositories.all();
    this.#times = new Map(addresses.map(idOf).map((id) => [id, this.#times.get(id) ?? {}]));
    for (const address of addresses) {
      const times = this.#times.get(idOf(address)) ?? {};
      const { heardAt = 0, sweptAt = 0 } = times;
      const isHeard = now - Math.max(heardAt, address.site.hasApps ? this.#appHeardAt : 0) < SILENCE_MS;
      if (isHeard && sweptAt >= now - (now % HEALING_MS)) continue;
      const delayMs = sweptAt ? Math.min(GATHERING_MS, pollMs / 2) : 0;
      await queue.add({ repository: nameOf(address), subject: { kind: "sweep" } }, { delayMs });
      times.sweptAt = now;
    }
  }
}
