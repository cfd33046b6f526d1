import type { Handler } from "../../adapters/queue/port.ts";
import type { Plans } from "../../app/handlers.ts";
import type { Scheduler } from "../../engine/scheduler.ts";
import type { Telemetry } from "./telemetry.ts";

/** Does a job, and logs and counts what became of it. */
export function worker(scheduler: Scheduler<Plans>, telemetry: Telemetry): Handler {
  return async (job) => {
    const end = telemetry.startJob(job);
    const { result, look, fault, againInMs } = await scheduler.run(job);
    const fields = { repository: `${job.repository.owner}/${job.repository.name}`, ...job.subject };
    if (look?.result === "failed") await telemetry.fault("A look failed", look.error, fields);
    if (look?.result === "settled") for (const entry of look.done) await telemetry.acted(entry, fields);
    if (fault?.isNew)
      telemetry.log.warn({ ...fields, fault: await telemetry.describe(fault.error) }, "Held up");
    end(result);
    return { againInMs };
  };
}
