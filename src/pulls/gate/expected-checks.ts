import { allOf, BY_APPROVAL, block, type Condition, type Unmet, wait } from "../../domain/condition.ts";
import { type Check, CI_HISTORY_LENGTH } from "../../domain/pull.ts";
import { isForPullRequest } from "../../domain/required-checks.ts";
import type { Evidence } from "../facts.ts";
import { hasPassed, headChecks, timeOf } from "./ci.ts";
import type { GateFacts } from "./facts.ts";
import { isPaperwork, type Missing, missingChecks } from "./missing-checks.ts";
import { isWaived, MINUTES, silentAt } from "./silence.ts";

const OWED = {
  failed: "failed on an earlier commit",
  routine: `passed on each of the last ${CI_HISTORY_LENGTH} pull requests`,
  updated: "passed before the branch was updated",
};

/** The checks that have reported are all that there will be, and they tested it for this target. */
export function expectedChecks(facts: GateFacts, evidence: Evidence): Condition {
  const reported = headChecks(facts);
  const absent = missingChecks(facts, evidence).flatMap((check) => awaited(check, facts) ?? []);
  const parts = [
    ...(absent.length > 0 ? absent : onlyPaperwork(facts, evidence, reported)),
    ...(facts.approvedAt === undefined ? forAnotherTarget(facts, evidence, reported) : []),
  ];
  // CI starts anew after an update, so what is missing from this head does not stand in its way.
  const marked = parts.map((part): Unmet => ({ needs: "run", ...part }));
  return allOf("expected-checks", "No check that usually runs is missing.", marked);
}

function awaited({ name, minutes, owed }: Missing, facts: GateFacts): Unmet | undefined {
  const until = minutes > 0 ? silentAt(facts, minutes) : undefined;
  if (owed) {
    // An approval that carried over was given to a head on which it had passed, or after which it may yet come.
    const isOpen = facts.isApprovalCarried && (owed === "updated" || until !== undefined);
    if (isWaived(facts) && !isOpen) return undefined;
    const why = `The check ${name} ${OWED[owed]}, and has not run on this commit.`;
    const cure = "It has to pass or be listed in `merge.ignoreChecks`.";
    return until
      ? wait(name, why, { move: "ci", kind: "pending", cure, until, isLiftedByApproval: true })
      : block(name, why, { ...BY_APPROVAL, cure });
  }
  const why = `The check ${name} usually runs, and has not reported. It may not apply here, so Reeve waits until CI has been silent for ${minutes} minutes.`;
  const cure = "`merge.ignoreChecks` can list it.";
  return until === undefined ? undefined : wait(name, why, { move: "ci", kind: "pending", cure, until });
}

/** With no pass at all, `checks` has said so. */
function onlyPaperwork(facts: GateFacts, { isOnlyProse }: Evidence, reported: Check[]): Unmet[] {
  const passed = reported.filter(hasPassed);
  const [first] = passed;
  if (!first || !passed.every(isPaperwork) || isOnlyProse || facts.policy.merge.noCi || isWaived(facts))
    return [];
  const why = `Only checks such as ${first.name} have passed, and they run no code.`;
  const cure = "If none does, set `merge.noCi: true`. Otherwise one has to pass.";
  const until = silentAt(facts, MINUTES.usual);
  return [wait("ci", why, { ...BY_APPROVAL, cure, ...(until && { move: "ci", kind: "pending", until }) })];
}

/** Against another target the same commit makes another tree, and may call for other workflows. */
function forAnotherTarget(
  { snapshot, updating }: GateFacts,
  { retargetedAt, holdsTip }: Evidence,
  reported: Check[],
): Unmet[] {
  return reported.flatMap((check) => {
    const when = check.state === "passed" && whenStale(check, snapshot.pull.createdAt, retargetedAt);
    if (!when) return [];
    const stale = `The check ${check.name} ran ${when}.`;
    const cure = "Its author can push to start it anew.";
    return holdsTip
      ? wait(check.name, stale, { move: "author", cure, isLiftedByApproval: true })
      : wait(check.name, stale, updating);
  });
}

export function whenStale(
  check: Check,
  openedAt: string,
  retargetedAt: string | undefined,
): string | undefined {
  const [started, ended] = [timeOf(check.startedAt ?? check.updatedAt), timeOf(check.updatedAt)];
  // Times are in whole seconds. A check may start in that of the retarget, but hardly finish in it.
  if (retargetedAt !== undefined && (ended <= timeOf(retargetedAt) || started < timeOf(retargetedAt)))
    return "before the target branch was changed";
  // A check belongs to a commit, so a new pull request shows those of every other that has had this head.
  return isForPullRequest(check) && started < timeOf(openedAt)
    ? "for another pull request, before this one was opened"
    : undefined;
}
