import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 180_000;
const [SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS] = [40, 1000];

/** A costly question is asked less often, so that it does not slow what it waits for. */
export async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let asked = Date.now(); !(await holds()); asked = Date.now()) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(Math.min(SHORTEST_PAUSE_MS + 3 * (Date.now() - asked), LONGEST_PAUSE_MS));
  }
}
