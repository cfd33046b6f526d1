import type { Handler } from "../../adapters/queue/port.ts";
import type { Plans } from "../../app/handlers.ts";
import { SECOND } from "../../engine/backoff.ts";
import type { Scheduler } from "../../engine/scheduler.ts";
import type { Journal } from "./health/journal.ts";
import type { Presence } from "./health/presence.ts";
import type { Repositories } from "./repositories.ts";
import type { Telemetry } from "./telemetry.ts";

type Parts = {
  scheduler: Scheduler<Plans>;
  journal: Journal;
  presence: Presence;
  repositories: Repositories;
};

/** Does a job, and logs and counts what became of it. */
export function worker({ scheduler, journal, presence, repositories }: Parts, telemetry: Telemetry): Handler {
  return async (job) => {
    // Replicas share one queue, whatever their lists.
    const isOwn = repositories.admit(job.repository) !== undefined;
    if (!isOwn && (await presence.isListed(job.repository))) return { againInMs: SECOND };
    const end = telemetry.startJob(job);
    const { result, look, fault, againInMs } = await (isOwn
      ? journal.run(job, scheduler)
      : scheduler.run(job));
    const fields = { repository: `${job.repository.owner}/${job.repository.name}`, ...job.subject };
    if (look?.result === "failed") await telemetry.fault("A look failed", look.error, fields);
    if (look?.result === "settled") for (const entry of look.done) await telemetry.acted(entry, fields);
    if (fault?.isNew)
      telemetry.log.warn({ ...fields, fault: await telemetry.describe(fault.error) }, "Held up");
    end(result);
    return { againInMs };
  };
}
