import type { PullSnapshot } from "../../domain/pull.ts";
import type { StateReading } from "../../domain/pull-state.ts";

export type PolicyFile = { path: string; bytes: Uint8Array };

/** All that a report on one pull request needs from its forge. */
export type PullReading = {
  reading: StateReading;
  snapshot: PullSnapshot;
  /** From the default branch. */
  policyFile: PolicyFile | undefined;
};

export const folderOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));

/** The first wanted path that is present, in any letter case. An exact spelling wins over another. */
export function firstPresent(wanted: string[], present: string[]): string | undefined {
  const spellingOf = (path: string) =>
    present.includes(path) ? path : present.find((one) => one.toLowerCase() === path.toLowerCase());
  return wanted.map(spellingOf).find((path) => path !== undefined);
}
