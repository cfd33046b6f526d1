import { allOf, block, type Condition, wait } from "../../domain/condition.ts";
import { type Check, CI_HISTORY_LENGTH } from "../../domain/pull.ts";
import { hasPassed, headChecks, timeOf } from "./ci.ts";
import type { Evidence, GateFacts } from "./facts.ts";
import { isPaperwork, type Missing, missingChecks } from "./missing-checks.ts";
import { isWaived, MINUTES, silentAt } from "./silence.ts";

const OR_APPROVE = "or a maintainer can comment `/reeve approve`";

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
    ...(facts.approvedAt === undefined ? beforeRetarget(facts, evidence, reported) : []),
  ];
  return allOf("expected-checks", "No check that usually runs is missing.", parts);
}

function awaited({ name, minutes, owed }: Missing, facts: GateFacts): Condition | undefined {
  const until = minutes > 0 ? silentAt(facts, minutes) : undefined;
  if (owed) {
    // An approval that carried over was given to a head on which it had passed, or after which it may yet come.
    const isOpen = facts.isApprovalCarried && (owed === "updated" || until !== undefined);
    if (isWaived(facts) && !isOpen) return undefined;
    const why = `The check ${name} ${OWED[owed]}, and has not run on this commit. It has to pass, ${OR_APPROVE} or list it in \`merge.ignoreChecks\`.`;
    return until ? wait(name, why, { needs: "ci", until }) : block(name, why, { needs: "maintainer" });
  }
  const why = `The check ${name} usually runs, and has not reported. It may not apply here, so Reeve waits until CI has been silent for ${minutes} minutes. \`merge.ignoreChecks\` can list it.`;
  return until === undefined ? undefined : wait(name, why, { needs: "ci", until });
}

/** With no pass at all, `checks` has said so. */
function onlyPaperwork(facts: GateFacts, { isOnlyProse }: Evidence, reported: Check[]): Condition[] {
  const passed = reported.filter(hasPassed);
  const [first] = passed;
  if (!first || !passed.every(isPaperwork) || isOnlyProse || facts.policy.merge.noCi || isWaived(facts))
    return [];
  const why = `Only checks such as ${first.name} have passed, and they run no code. One that does has to pass, ${OR_APPROVE}. If there is none, set \`merge.noCi: true\`.`;
  const until = silentAt(facts, MINUTES.usual);
  return [wait("ci", why, until ? { needs: "ci", until } : { needs: "maintainer" })];
}

/** Against another target the same commit makes another tree, and may call for other workflows. */
function beforeRetarget(
  { updating }: GateFacts,
  { retargetedAt, holdsTip }: Evidence,
  reported: Check[],
): Condition[] {
  if (retargetedAt === undefined) return [];
  const retargeted = timeOf(retargetedAt);
  // Times are in whole seconds. A check may start in that of the retarget, but hardly finish in it.
  const isStale = ({ startedAt, updatedAt }: Check) =>
    timeOf(updatedAt) <= retargeted || timeOf(startedAt ?? updatedAt) < retargeted;
  return reported
    .filter((check) => check.state === "passed" && isStale(check))
    .map(({ name }) => {
      const stale = `The check ${name} ran before the target branch was changed.`;
      return holdsTip
        ? wait(name, `${stale} Its author can push to start it anew, ${OR_APPROVE}.`)
        : wait(name, `${stale} ${updating}`, { needs: "update" });
    });
}
