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
  /** A suspect's run, another job of the failed run, or the first later run that could show a flake has yet to end. */
  isUnfinished: boolean;
};

/** GitHub's words for a run that waits for a person, and for one that it has given up on. */
const NO_RESULT = ["action_required", "stale"];
const isFailure = (check: Check) => hasFailed(check) && !NO_RESULT.includes(check.detail);
const isPending = ({ state }: Check) => state === "pending";

const runOf = ({ job, url }: Check) => job?.runId ?? /\/actions\/runs\/(\d+)/.exec(url ?? "")?.[1];

const named = ({ checks }: Tested, key: string) => checks.filter((check) => checkKey(check) === key);

function resultOn(tested: Tested, key: string): Check | undefined {
  const checks = named(tested, key);
  return checks.find(isFailure) ?? (checks.some(isPending) ? undefined : checks.find(hasPassed));
}

const failingOn = (all: Tested[]) => [
  ...new Set(all.flatMap(({ checks }) => checks.filter(isFailure).map(checkKey))),
];

/** The check's last two results before the merge, the nearer first, and whether each is a pass. */
const passesBefore = ({ earlier }: Line, key: string) =>
  earlier
    .flatMap((tested) => resultOn(tested, key) ?? [])
    .slice(0, 2)
    .map(hasPassed);

/** Whether a check has failed since the merge, and what was read before it shows neither a pass nor two failures. */
export function needsEarlier(line: Line): boolean {
  return failingOn([line.own, ...line.later]).some((key) => {
    const passes = passesBefore(line, key);
    return passes.length < 2 && !passes.includes(true);
  });
}

export function breakagesIn({ earlier, own, later }: Line): Breakage[] {
  const since = [own, ...later];
  return failingOn(since).flatMap((key): Breakage[] => {
    const results = since.map((tested) => resultOn(tested, key));
    if (results.some((result) => result && hasPassed(result))) return [];
    const first = results.findIndex(Boolean);
    const last = earlier.findIndex((tested) => resultOn(tested, key));
    const [check, red, green] = [results[first], since[first], earlier[last]];
    if (!check || !red || !green || named(green, key).some(isFailure)) return [];
    const suspects = [...earlier.slice(0, last).reverse(), ...since.slice(0, first + 1)];
    const run = runOf(check);
    const isOnlyFailure = results.filter(Boolean).length === 1;
    const isUnfinished =
      [...suspects, ...(isOnlyFailure ? later : [])].some((tested) => named(tested, key).some(isPending)) ||
      (run !== undefined && red.checks.some((other) => isPending(other) && runOf(other) === run));
    const commits = suspects.map(({ commit }) => commit);
    return [{ key, check, passedOn: green.commit, failedOn: red.commit, suspects: commits, isUnfinished }];
  });
}

const passesOn = (commits: Tested[]) => (key: string) =>
  commits.some((tested) => {
    const result = resultOn(tested, key);
    return result !== undefined && hasPassed(result);
  });

/** Every check that had passed before the merge has passed since. */
export function hasPassedAgain({ earlier: [before], own, later }: Line): boolean {
  return (before?.checks ?? [])
    .filter(hasPassed)
    .map(checkKey)
    .every(passesOn([own, ...later]));
}

/**
 * Whether a check has no result since the merge yet, or has only failed: a re-run of an earlier commit may still pass.
 * One that has long been red does not count, or every merge onto such a target would be watched for hours.
 */
export function isUnderWay(line: Line): boolean {
  const { earlier, own, later } = line;
  const since = [own, ...later];
  const pendingOn = (all: Tested[]) => all.flatMap(({ checks }) => checks.filter(isPending).map(checkKey));
  const failing = failingOn(since);
  const mayBeNew = (key: string) =>
    passesBefore(line, key).includes(true) || pendingOn(earlier).includes(key);
  const keys = [...failing.filter(mayBeNew), ...pendingOn(later).filter((key) => !failing.includes(key))];
  return own.checks.some(isPending) || !keys.every(passesOn(since));
}

/** Nothing more can come of it, so the commits around the merge need not be read. */
export function isPlainlyGreen(line: Line): boolean {
  const before = line.earlier[0]?.checks ?? [];
  const isQuiet = ![...before, ...line.own.checks].some(isPending) && !line.own.checks.some(isFailure);
  return before.some(hasPassed) && isQuiet && hasPassedAgain(line);
}
