import { allOf, BY_APPROVAL, block, type Condition, pass, wait } from "../../domain/condition.ts";
import { isVerdictName } from "../../domain/own.ts";
import type { Check } from "../../domain/pull.ts";
import type { Evidence } from "../facts.ts";
import { goesByTrain } from "../train/condition.ts";
import {
  type CheckFacts,
  countedChecks,
  hasFailed,
  hasPassed,
  headChecks,
  isSameJob,
  jobKey,
  ranFor,
  timeOf,
  withLastResult,
} from "./ci.ts";
import type { GateFacts } from "./facts.ts";

/** A workflow that answers a comment or an issue runs on the target's tip too, and says nothing of it. */
export const TESTS_A_BRANCH = ["push", "merge_group", "schedule", "workflow_dispatch", "workflow_run"];

/** A check that fails on the target holds what has not shown that it mends it. */
export function targetGreen(facts: GateFacts, evidence: Evidence): Condition {
  const { base } = facts.snapshot.pull;
  const failing = [...targetResults(facts, evidence).values()].filter(({ state }) => state === "failed");
  const parts = failing.map((check): Condition => {
    const { name } = check;
    const own = headChecks(facts).filter((one) => isSameJob(check, one));
    const fails = `The check ${name} fails on ${base}`;
    // An approval from before the failure was not given with it in view.
    if (facts.approvedAt !== undefined && timeOf(facts.approvedAt) >= timeOf(check.updatedAt))
      return pass(name, `${fails}, and a maintainer has approved merging onto that.`);
    if (!own.some(hasPassed)) {
      const cure = "Repair that first or list it in `merge.ignoreChecks`.";
      return block(name, `${fails}.`, { ...BY_APPROVAL, cure, url: check.url });
    }
    return lacksTip(facts, evidence) && !goesByTrain(facts)
      ? wait(name, `${fails}, so it has to pass here with ${base} as it is now.`, facts.updating)
      : pass(name, `${fails}, and passes with this change.`);
  });
  return allOf("target", `No failing check on ${base} holds it.`, parts);
}

/** CI has tested the very tree that would land, or one that differs from it only in prose. */
export function upToDate(facts: GateFacts, evidence: Evidence): Condition {
  const { snapshot, policy } = facts;
  const { base } = snapshot.pull;
  const passing = (why: string) => pass("up-to-date", why);
  if (snapshot.queue.isEnabled) return passing(`The merge queue tests it with ${base} as it is now.`);
  if (goesByTrain(facts)) return passing(`A train tests it with ${base} before it merges.`);
  if (!evidence.isBehind && evidence.mustYield && !evidence.isOnlyProse) {
    const why =
      "Another pull request is being tested for the second time, because a merge overtook it. That goes first.";
    return wait("up-to-date", why, { move: "ci" });
  }
  if (!evidence.isBehind) return passing(`It holds all of ${base}, or lacks only prose.`);
  if (!policy.merge.upToDate) return passing("`merge.upToDate` is off.");
  if (evidence.isOnlyProse) return passing("It changes only prose.");
  if (policy.merge.noCi && !headChecks(facts).some(hasPassed)) return passing("There is no CI to run again.");
  return wait("up-to-date", `CI has not tested it with ${base} as it is now.`, facts.updating);
}

/** The check also failed on the target where the head leaves it, and has passed there since. */
export function failedWithTarget(check: Check, facts: GateFacts): boolean {
  const { evidence } = facts;
  if (!evidence || "fault" in evidence || !lacksTip(facts, evidence)) return false;
  const now = targetResults(facts, evidence).get(jobKey(check));
  return (
    now !== undefined &&
    hasPassed(now) &&
    evidence.mergeBaseChecks.some((then) => isSameJob(then, check) && hasFailed(then))
  );
}

/** Even prose may be what the check failed on. A merge queue puts it on the target's tip itself. */
const lacksTip = ({ snapshot }: CheckFacts, { holdsTip }: Evidence) => !holdsTip && !snapshot.queue.isEnabled;

/** The newest result of each job. On the tip one that failed just before may be running still, or not have run. */
function targetResults(facts: CheckFacts, { target }: Evidence): Map<string, Check> {
  const results = new Map<string, Check>();
  for (const checks of target.toReversed()) {
    const counted = countedChecks(checks, facts).filter(
      (check) => ranFor(TESTS_A_BRANCH, check) && !isVerdictName(check.name),
    );
    // Nothing newer has replaced a run on the tip, and GitHub cancels a job that runs out of time.
    const failed = counted
      .map(withLastResult)
      .filter(checks === target[0] ? ({ state }) => state === "failed" : hasFailed);
    for (const check of [...counted.filter(hasPassed), ...failed]) results.set(jobKey(check), check);
  }
  return results;
}
