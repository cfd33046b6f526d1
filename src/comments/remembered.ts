import { digest } from "../domain/digest.ts";

/** Reads each text once, and keeps the `limit` results that were used last. */
export function remembered<Args extends unknown[], Result>(
  read: (...args: Args) => Result,
  limit: number,
): (...args: Args) => Result {
  const results = new Map<string, Result>();
  return (...args) => {
    const key = digest(args);
    // A copy, because a slice of a text keeps the whole of it in memory.
    const result = results.get(key) ?? structuredClone(read(...args));
    results.delete(key);
    results.set(key, result);
    const [oldest] = results.keys();
    if (results.size > limit && oldest !== undefined) results.delete(oldest);
    return result;
  };
}
