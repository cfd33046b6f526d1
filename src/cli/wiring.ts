import type { Forge } from "../forge/port.ts";
import { modelFromEnv, modelsFromEnv } from "../model/from-env.ts";
import { additionsFrom } from "../policy/environment.ts";
import type { Wiring } from "../reconcile/steward.ts";
import { storeFromEnv } from "../store/from-env.ts";
import type { Store } from "../store/port.ts";
import { type ConfigOption, configuredPolicy } from "./config.ts";
import type { Host } from "./host.ts";
import { maskFor, progress } from "./output.ts";

export type Wire = (forge: Forge) => Wiring;

/** Checks the operator's settings, and wires up the loop for the length of `work`. */
export async function withWiring<T>(
  host: Host,
  options: ConfigOption & { dryRun?: boolean; watch?: boolean },
  work: (wire: Wire) => Promise<T>,
): Promise<T> {
  const settings = {
    models: modelsFromEnv(host.env),
    issueModel: modelFromEnv(host.env, "REEVE_ISSUE_MODEL"),
    mask: maskFor(host),
    now: host.now,
    policyOverride: await configuredPolicy(host, options),
    additions: additionsFrom(host.env),
    isWatching: options.watch ?? false,
    dryRun: options.dryRun ?? false,
  };
  return withStore(host, (store) => work((forge) => ({ ...settings, store, forge })));
}

/** Opens the store for the length of `work`, and says which store it is. */
export async function withStore<T>(host: Host, work: (store: Store) => Promise<T>): Promise<T> {
  const store = await storeFromEnv(host.env, host.cwd);
  progress(host, `Store: ${store.description}`);
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}
