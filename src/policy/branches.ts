import { isTrainBranch } from "../domain/train-branch.ts";
import { globMatcher, isException } from "../text/globs.ts";
import type { Policy } from "./schema.ts";

const PRODUCTION_BRANCH =
  /^(main|master|trunk|stable|live|deploy|gh-pages|(prod|production)([/_-].*)?|.*\/(prod|production))$/i;

/** By its name, what lands on it goes out to users. */
export const isProductionBranch = (branch: string) => PRODUCTION_BRANCH.test(branch);

/** Whether Reeve may merge into a branch. No glob reaches a production branch, and an exception always wins. */
export function allowsBranch({ merge: { branches } }: Pick<Policy, "merge">, branch: string): boolean {
  if (exceptsBranch(branches, branch) || isTrainBranch(branch)) return false;
  return branches.includes(branch) || (!isProductionBranch(branch) && globMatcher(branches)(branch));
}

export function exceptsBranch(branches: string[], branch: string): boolean {
  const exceptions = branches.filter(isException).map((glob) => glob.replace(/^!refs\/heads\/(?=.)/, "!./"));
  return !globMatcher(["**", ...exceptions])(branch);
}
