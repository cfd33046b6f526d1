import { modelFromEnv } from "../../adapters/model/from-env.ts";
import type { Store } from "../../adapters/store/port.ts";
import { budgeted, runBudget } from "../../budget/budgeted.ts";
import { StoredReadings } from "../../comments/model/stored-readings.ts";
import { DEFAULT_POLICY } from "../../policy/schema.ts";
import type { Host } from "../host.ts";
import { maskFor, progress } from "../output.ts";
import type { ProseReader } from "./report.ts";

/** Undefined when no model is set up. Its calls share one run's budget. */
export function modelReader(
  host: Host,
  openStore: () => Promise<Store>,
  context?: string,
): ProseReader | undefined {
  const model = modelFromEnv(host.env, "REEVE_ISSUE_MODEL");
  if (!model) return undefined;
  let stored: StoredReadings | undefined;
  let run: ReturnType<typeof runBudget> | undefined;
  return async (statements, pull, budget = DEFAULT_POLICY.budget) => {
    stored ??= new StoredReadings({ store: await openStore(), mask: maskFor(host), context });
    run ??= runBudget(budget);
    const tell = () => progress(host, `Reading what people wrote, with ${model.name}…`);
    return stored.of(statements, pull, budgeted(run.wrap(model), { budget }), tell);
  };
}
