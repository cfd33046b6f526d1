import type { ModelRequest } from "../port.ts";

/** By the start that requests share: settles when the reply to the first of them has begun. */
const writing = new Map<string, Promise<void>>();

/**
 * A prompt can be read from the cache only once the reply to it has begun. So of requests that start alike, one goes
 * first and the others wait for that. Gives the function that lets them go.
 */
export async function afterCacheIsWritten(model: string, request: ModelRequest): Promise<() => void> {
  const { system, turns, answer, tools } = request;
  const shared = turns.slice(0, turns.findLastIndex((turn) => turn.role !== "tools" && turn.isShared) + 1);
  const isFirstStep = turns.every(({ role }) => role === "user");
  if (shared.length === 0 || !isFirstStep) return () => {};

  const key = JSON.stringify([model, system, answer, tools?.box.specs, shared]);
  const earlier = writing.get(key);
  if (earlier) return earlier.then(() => () => {});
  let release = () => {};
  const written = new Promise<void>((resolve) => {
    release = resolve;
  });
  writing.set(key, written);
  void written.then(() => writing.delete(key));
  return release;
}
