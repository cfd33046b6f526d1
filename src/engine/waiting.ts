import { MINUTE, SECOND } from "./backoff.ts";

export type Sleep = (ms: number) => Promise<void>;

/** Enough for another run's review. */
export const LONGEST_WAIT = 10 * MINUTE;

/** Growing pauses that add up to a little more than `total`. */
export function* pausesWithin(total: number): Generator<number> {
  for (let pause = SECOND / 4, sum = 0; sum <= total; pause = Math.min(pause * 2, 15 * SECOND)) {
    sum += pause;
    yield pause;
  }
}
