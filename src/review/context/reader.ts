import type { ReadFile } from "../../domain/change.ts";
import { isRateLimit } from "../../domain/errors.ts";

/** Each read may be a request to the forge. */
const MOST_READS = 40;

/** For reads that a review can do without: one that fails or is over the allowance gives nothing. */
export function sparingReader(read: ReadFile): ReadFile {
  let left = MOST_READS;
  return async (path) => {
    if (left === 0) return undefined;
    left--;
    try {
      return await read(path);
    } catch (error) {
      if (isRateLimit(error)) left = 0;
      return undefined;
    }
  };
}
