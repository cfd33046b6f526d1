import { digest } from "../domain/digest.ts";
import type { Reading } from "./reading/reading.ts";
import type { Reader } from "./remarks.ts";

/** Reads each text once, and keeps the `limit` readings that were used last. */
export function remembered(read: Reader, limit: number): Reader {
  const readings = new Map<string, Reading>();
  return (body, speaker) => {
    const key = digest([body, speaker.login, speaker.track]);
    // A copy, because a slice of a text keeps the whole of it in memory.
    const reading = readings.get(key) ?? structuredClone(read(body, speaker));
    readings.delete(key);
    readings.set(key, reading);
    const [oldest] = readings.keys();
    if (readings.size > limit && oldest !== undefined) readings.delete(oldest);
    return reading;
  };
}
