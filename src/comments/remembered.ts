import { LRUCache } from "lru-cache";
import { digest } from "../text/digest.ts";

/** Reads each text once, and keeps the `limit` results that were used last. */
export function remembered<Args extends unknown[], Result extends object>(
  read: (...args: Args) => Result,
  limit: number,
): (...args: Args) => Result {
  const results = new LRUCache<string, Result>({ max: limit });
  return (...args) => {
    const key = digest(args);
    // A copy, because a slice of a text keeps the whole of it in memory.
    const result = results.get(key) ?? structuredClone(read(...args));
    results.set(key, result);
    return result;
  };
}
