import { globMatcher } from "../text/globs.ts";
import type { Policy } from "./schema.ts";

/** Whether Reeve may merge into a branch. No glob reaches `main` or `master`. */
export function allowsBranch({ merge: { branches } }: Pick<Policy, "merge">, branch: string): boolean {
  return branches.includes(branch) || (!/^(main|master)$/i.test(branch) && globMatcher(branches)(branch));
}
