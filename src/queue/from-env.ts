import { isPostgres } from "../store/from-env.ts";
import { InProcessQueue } from "./in-process.ts";
import type { Queue } from "./port.ts";

/** Replicas that share a PostgreSQL store share their queue too. `onFault` gets what fails in the background. */
export async function queueFromEnv(
  env: Record<string, string | undefined>,
  onFault: (error: unknown) => void = () => {},
): Promise<Queue> {
  const setting = env.REEVE_STORE?.trim() ?? "";
  if (!isPostgres(setting)) return new InProcessQueue();
  return (await import("./pg-boss.ts")).openPgBossQueue(setting, { onFault });
}
