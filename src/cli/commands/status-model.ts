import { modelFromEnv } from "../../model/from-env.ts";
import type { Settler } from "../../readiness/settle.ts";
import type { Store } from "../../store/port.ts";
import type { Host } from "../host.ts";
import { maskFor, progress } from "../output.ts";

export type Settling = { settler: Settler; close(): Promise<void> };

/** Undefined when no model is set up. The store is opened by the first look into it. */
export async function openSettling(host: Host, context: string | undefined): Promise<Settling | undefined> {
  const model = modelFromEnv(host.env);
  if (!model) return undefined;
  const [{ Settler }, { GIT_REF, storeFromEnv }] = await Promise.all([
    import("../../readiness/settle.ts"),
    import("../../store/from-env.ts"),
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
  const settler = new Settler({
    model,
    store: {
      get: async (key) => (await store()).get(key),
      put: async (...write) => (await store()).put(...write),
    },
    mask: maskFor(host),
    context,
  });
  return { settler, close: async () => (await opened?.catch(() => undefined))?.close() };
}
