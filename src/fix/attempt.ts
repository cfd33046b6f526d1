import { NO_USAGE } from "../domain/review.ts";
import type { Attempt, FixTask, Workshop } from "./task.ts";

export type { Attempt, FixTask, Proof, Workshop } from "./task.ts";

export async function attemptFix(_task: FixTask, _workshop: Workshop): Promise<Attempt> {
  return { usage: NO_USAGE, result: "gave-up", why: "Reeve cannot write fixes yet.", tried: [] };
}
