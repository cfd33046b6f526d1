import { InProcessQueue } from "./in-process.ts";
import type { Queue } from "./port.ts";

export async function queueFromEnv(_env: Record<string, string | undefined>): Promise<Queue> {
  return new InProcessQueue();
}
