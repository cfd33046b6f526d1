// What the target's checks show about one merge.
import type { Check } from "../domain/pull.ts";
import { checkKey, hasFailed, hasPassed } from "../pulls/gate/ci.ts";

/** A commit of the target, with the checks that count. */
export type Tested = { commit: string; checks: Check[] };

/** Each list starts beside the merge and leads away from it. The commits of a rebase count as one. */
export type Line = { earlier: Tested[]; own: Tested; later: Tested[] };

/** A check that passed before the merge, and whose first result since is a failure that no later commit has mended. */
export type Breakage = {
  key: string;
  check: Check;
  passedOn: string;
  failedOn: string;
  /** Every commit after the pass, up to the failure, oldest first. The merge is among them. */
  suspects: string[];
  /** A suspect's run, or another job of the failed run, has yet to end. */
  isUnfinished: boolean;
};

/** GitHub's words for a run that waits for a person, and for one that it has given up on. */
const NO_RESULT = ["action_required", "stale"];
export const isFailure = (check: Check) => hasFailed(check) && !NO_RESULT.includes(check.detail);
const isPending = ({ state }: Check) => state === "pending";

const runOf = ({ job, url }: Check) => job?.runId ?? /\/actions\/runs\/(\d+)/.exec(url ?? "")?.[1];

const named = ({ checks }: Tested, key: string) => checks.filter((check) => checkKey(check) === key);

function resultOn(tested: Tested, key: string): Check | undefined {
  const checks = named(tested, key);
  return checks.find(isFailure) ?? (checks.some(isPending) ? undefined : checks.find(hasPassed));
}

export function breakagesIn({ earlier, own, later }: Line): Breakage[] {
  const since = [own, ...later];
  const keys = new Set(since.flatMap(({ checks }) => checks.filter(isFailure).map(checkKey)));
  return [...keys].flatMap((key): Breakage[] => {
    const results = since.map((tested) => resultOn(tested, key));
    if (results.some((result) => result && hasPassed(result))) return [];
    const first = results.findIndex(Boolean);
    const last = earlier.findIndex((tested) => resultOn(tested, key));
    const [check, red, green] = [results[first], since[first], earlier[last]];
    if (!check || !red || !green || named(green, key).some(isFailure)) return [];
    const suspects = [...earlier.slice(0, last).reverse(), ...since.slice(0, first + 1)];
    const run = runOf(check);
    const isUnfinished =
      suspects.some((tested) => named(tested, key).some(isPending)) ||
      (run !== undefined && red.checks.some((other) => isPending(other) && runOf(other) === run));
    const commits = suspects.map(({ commit }) => commit);
    return [{ key, check, passedOn: green.commit, failedOn: red.commit, suspects: commits, isUnfinished }];
  });
}

/** Every check that had passed before the merge has passed since. */
export function hasPassedAgain({ earlier: [before], own, later }: Line): boolean {
  const passedSince = (key: string) =>
    [own, ...later].some((tested) => {
      const result = resultOn(tested, key);
      return result !== undefined && hasPassed(result);
    });
  return (before?.checks ?? []).filter(hasPassed).map(checkKey).every(passedSince);
}

/** Whether a check of the merge has no result yet, or has failed while that of the commit before it has none. */
export function isUnderWay({ earlier, own, later }: Line): boolean {
  const hasResult = (key: string) => [own, ...later].some((tested) => resultOn(tested, key));
  const hasFailedSince = (key: string) =>
    [own, ...later].some((tested) => named(tested, key).some(isFailure));
  const pendingOn = (all: Tested[]) => all.flatMap(({ checks }) => checks.filter(isPending).map(checkKey));
  return (
    pendingOn([own]).length > 0 ||
    !pendingOn(later).every(hasResult) ||
    pendingOn(earlier).some(hasFailedSince)
  );
}

/** Nothing more can come of it, so the commits around the merge need not be read. */
export function isPlainlyGreen(line: Line): boolean {
  const before = line.earlier[0]?.checks ?? [];
  const isQuiet = ![...before, ...line.own.checks].some(isPending) && !line.own.checks.some(isFailure);
  return before.some(hasPassed) && isQuiet && hasPassedAgain(line);
}
