// What needs no person, and so must have merged by the time that all is at rest.
import { lastTestOn, type Run, testsOf } from "../world/ci.ts";
import type { Commit } from "../world/git.ts";
import { MAINTAINER, type Pull } from "../world/items.ts";
import { differsOnlyInProse, passesTests } from "../world/project.ts";
import { failuresAlone } from "../world/trains.ts";
import type { World } from "../world/world.ts";
import type { Evidence } from "./evidence.ts";
import { againstMerge, beforeUpdates, lastSaid, type PullFacts, pullBelow, TESTED } from "./pulls.ts";
import { isHalted, mayBoard } from "./trains.ts";

/** Of an approved pull request. That it is behind is Reeve's to mend. */
export function isSafe(world: World, facts: PullFacts, evidence: Evidence): boolean {
  const { pull } = facts;
  // A "do not merge" has a fixed form, and so has its end.
  const isMarked = lastSaid(pull, MAINTAINER, "objects") > lastSaid(pull, MAINTAINER, "unhold");
  const isInherited = hasInheritedFailure(world, pull);
  const reasons = againstMerge({ ...facts, isGreen: facts.isGreen || isInherited }, evidence);
  // Reeve holds for a commit that it set out to make, even if a push came first or has removed it since.
  const mayHaveWritten = world.pulls.some(
    (one) =>
      (one === pull || pull.heads.some(({ id }) => one.heads.some((head) => head.id === id))) &&
      lastSaid(one, MAINTAINER, "apply") > 0,
  );
  return (
    !isMarked &&
    !isLeftByTrain(world, pull) &&
    (!mayHaveWritten || facts.isOverridden) &&
    !pullBelow(world, pull) &&
    (isInherited || hasDoneItsPart(world, pull)) &&
    reasons.every(({ rule }) => rule === TESTED)
  );
}

/** Each of these waits for a person, or for a target that CI finds fault with. */
function isLeftByTrain(world: World, pull: Pull): boolean {
  const { train } = world.settings;
  if (!train) return false;
  return (
    isHalted(world, pull.base) || !mayBoard(world, pull) || failuresAlone(world, pull).length > train.retries
  );
}

/** Only its tests fail, as they did on the target that it began from, which has been repaired since. */
function hasInheritedFailure(world: World, pull: Pull): boolean {
  const { base, merged } = world.changeOf(pull);
  const target = world.tips[pull.base];
  const hasFailedTests = (commit: Commit) => testsOf(commit).some(({ state }) => state === "failure");
  return (
    hasFailedTests(pull.head) &&
    hasFailedTests(base) &&
    pull.head.runs.every(({ name, state }) => name === "test" || state === "success") &&
    lastTestOn(target)?.state === "success" &&
    !differsOnlyInProse(base.tree, target.tree) &&
    merged !== undefined &&
    passesTests(merged)
  );
}

/** CI has run for this target and passed, and would pass on the merge. */
function hasDoneItsPart(world: World, pull: Pull): boolean {
  const { head, retargetedAt = 0 } = pull;
  const { merged } = world.changeOf(pull);
  const target = world.tips[pull.base];
  if (!merged || head.runs.some(({ startedAt }) => startedAt <= retargetedAt)) return false;
  const passed = head.runs.filter(({ state }) => state === "success");
  const lacksRun = (heads: Commit[], result: Run["state"]) =>
    heads.some(({ runs }) =>
      runs.some(({ name, state }) => state === result && !passed.some((run) => run.name === name)),
    );
  // Only its name tells a check that a filter spared after Reeve's update from tests that never came.
  const isUpdated = pull.changed.head > pull.changed.headByPerson;
  if (lacksRun(pull.heads, "failure") || (isUpdated && lacksRun(beforeUpdates(head), "success")))
    return false;
  if (!differsOnlyInProse(target.tree, merged))
    return testsOf({ runs: passed }).length > 0 && passesTests(merged);
  return passed.length > 0 && lastTestOn(target)?.state !== "failure";
}
