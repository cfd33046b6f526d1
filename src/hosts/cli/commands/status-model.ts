import type { Store } from "../../../adapters/store/port.ts";
import type { Host } from "../../../app/host.ts";
import { maskFor, progress } from "../../../app/output.ts";
import type { Caps } from "../../../budget/caps.ts";
import type { Statement } from "../../../comments/statements.ts";
import type { StoredReadings } from "../../../comments/stored-readings.ts";

export type ModelReader = {
  /** With no policy, the default budget applies. */
  read(statements: Statement[], pull: string, budget: Caps | undefined): ReturnType<StoredReadings["of"]>;
  close(): Promise<void>;
};

/** Undefined when no model is set up. The store is opened by the first look into it. */
export async function openModelReader(
  host: Host,
  context: string | undefined,
): Promise<ModelReader | undefined> {
  // Loading the code that reads these variables would slow down every run that has none.
  if (!Object.keys(host.env).some((name) => /^REEVE_\w*MODEL|_API_KEY$/.test(name))) return undefined;
  const model = (await import("../../../adapters/model/from-env.ts")).modelFromEnv(
    host.env,
    "REEVE_ISSUE_MODEL",
  );
  if (!model) return undefined;
  const [{ StoredReadings }, { GIT_REF, storeFromEnv }, { budgeted, runBudget }, { Budget }] =
    await Promise.all([
      import("../../../comments/stored-readings.ts"),
      import("../../../adapters/store/from-env.ts"),
      import("../../../budget/budgeted.ts"),
      import("../../../policy/budget-settings.ts"),
    ]);
  // Only a cache is kept here, which is not worth a write to the repository.
  const env = host.env.REEVE_STORE?.trim() === GIT_REF ? { ...host.env, REEVE_STORE: undefined } : host.env;
  let opened: Promise<Store> | undefined;
  const store = () => {
    opened ??= storeFromEnv(env, host.cwd).then((one) => {
      progress(host, `Store: ${one.description}`);
      return one;
    });
    return opened;
  };
  const readings = new StoredReadings({
    store: {
      get: async (key) => (await store()).get(key),
      put: async (...write) => (await store()).put(...write),
    },
    mask: maskFor(host),
    context,
  });
  let run: ReturnType<typeof runBudget> | undefined;
  return {
    read(statements, pull, budget = Budget.parse({})) {
      run ??= runBudget(budget);
      return readings.of(statements, pull, budgeted(run.wrap(model), { budget }));
    },
    close: async () => (await opened?.catch(() => undefined))?.close(),
  };
}
