import { modelFromEnv } from "../../adapters/model/from-env.ts";
import type { Model } from "../../adapters/model/port.ts";
import { budgeted, runBudget } from "../../budget/budgeted.ts";
import { StoredReadings } from "../../comments/stored-readings.ts";
import type { StateReading } from "../../domain/pull-state.ts";
import type { Policy } from "../../policy/schema.ts";
import type { ConfigOption } from "../config.ts";
import type { Host } from "../host.ts";
import { maskFor, progress } from "../output.ts";
import { withCacheStore } from "../stores.ts";
import type { Shown } from "../views/status/shown.ts";
import { type ProseReader, reportOn } from "./report.ts";

export type ReportOptions = ConfigOption & { perBot?: boolean; bot?: string; context?: string };

/** Lends `work` a reporter that asks the user's model. Model and store are opened only once there is prose to read. */
export function withReporter<T>(
  host: Host,
  { perBot, bot, context }: ReportOptions,
  work: (report: (reading: StateReading, policy: Policy) => Promise<Shown>) => Promise<T>,
): Promise<T> {
  const mask = maskFor(host);
  const findModel = () => modelFromEnv(host.env, "REEVE_ISSUE_MODEL");
  if (context !== undefined && !findModel())
    progress(host, "Warning: no model is set up, so --context has no effect.");
  return withCacheStore(host, (openStore) => {
    let model: Model | undefined;
    let stored: StoredReadings | undefined;
    let run: ReturnType<typeof runBudget> | undefined;
    const readProse: ProseReader = async (statements, pull, budget) => {
      model ??= findModel();
      if (!model) return undefined;
      stored ??= new StoredReadings({ store: await openStore(), mask, context });
      run ??= runBudget(budget);
      return stored.of(statements, pull, budgeted(run.wrap(model), { budget }));
    };
    return work((reading, policy) => reportOn(reading, policy, { perBot, bot, mask, readProse }));
  });
}
