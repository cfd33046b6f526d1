import type { PullSnapshot } from "../../domain/pull.ts";
import type { StateReading } from "../../domain/pull-state.ts";
import type { Found } from "../../policy/load.ts";

/** All that a report on one pull request needs from its forge. */
export type PullReading = {
  reading: StateReading;
  snapshot: PullSnapshot;
  /** From the default branch. */
  policyFile: Found | undefined;
};
