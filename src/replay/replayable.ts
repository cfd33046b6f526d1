import type { ReplayItem } from "./item.ts";
import type { Reviewer } from "./reviewer.ts";

/** Ended pull requests or commits, ready to be played any number of times. */
export type Replayable = {
  size: number;
  /** What the reader should know about this history. */
  notes: string[];
  /** Some of it could not be read, and is left out. */
  hasGaps: boolean;
  /** The policy's `budget.dollarsPerDay`. Absent where no model is ever asked. */
  dollarsPerDay?: number;
  /** Oldest first. A review that the store holds is never made again. */
  play(reviewer: Reviewer): AsyncIterable<ReplayItem>;
};
