import { isPostgres } from "../store/from-env.ts";
import { InProcessQueue } from "./in-process.ts";
import type { Queue } from "./port.ts";

/** Replicas that share a PostgreSQL store share their queue too. */
export async function queueFromEnv(env: Record<string, string | undefined>): Promise<Queue> {
  const setting = env.REEVE_STORE?.trim() ?? "";
  if (!isPostgres(setting)) return new InProcessQueue();
  return (await import("./pg-boss.ts")).openPgBossQueue(setting);
}
