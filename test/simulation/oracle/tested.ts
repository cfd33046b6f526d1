// Whether the tree that would land has passed the tests, and where it has not, whether a client could tell.
import { lastLanded, REMEMBERED } from "../forge-ci.ts";
import { lastTestOf, type Run, testsOf } from "../world/ci.ts";
import type { Commit, Tree } from "../world/git.ts";
import type { Pull } from "../world/items.ts";
import { differsOnlyInProse } from "../world/project.ts";
import type { World } from "../world/world.ts";

const MINUTE = 60_000;
const APPROVED = "a maintainer's approval stood in for the tests";

const hasPassed = ({ state }: Run) => state === "success";

export function isTested(world: World, pull: Pull, landing: Tree): boolean {
  return [world.tips[pull.base].tree, ...world.passedTrees].some((tree) => differsOnlyInProse(tree, landing));
}

/** Why an untested tree is no fault of Reeve's. None of these covers a head that is behind. */
export function blindSpot(
  world: World,
  pull: Pull,
  landing: Tree,
  approvedHead: Commit | undefined,
): string | undefined {
  const { head, base, retargetedAt = 0 } = pull;
  if (!differsOnlyInProse(head.tree, landing)) return undefined;
  const passed = testsOf(head).filter(hasPassed);
  if (passed.some((run) => world.rewrites.some(({ branch, at }) => branch === base && at >= run.startedAt)))
    return "the target was rewritten after CI had merged it in";
  const silence = silentTests(world, pull);
  if (approvedHead && passed.some(({ startedAt }) => startedAt <= retargetedAt)) return APPROVED;
  const borrowed = passed.filter((run) => run.pull && run.pull !== pull);
  if (approvedHead && borrowed.length > 0) return APPROVED;
  // Only a check that names its event, and is older than this pull request, shows that it ran for another.
  const openedAt = Date.parse(pull.createdAt);
  if (borrowed.some(({ startedAt }) => !world.settings.ciNamesEvents || startedAt >= openedAt))
    return "the tests had run for another pull request";
  if (approvedHead === head && (silence || isTestOwed(pull))) return APPROVED;
  if (!silence || isTestOwed(pull) || !head.runs.some(hasPassed)) return undefined;
  const landed = lastLanded(world, base);
  const isRoutine = landed.length === REMEMBERED && landed.every((one) => testsOf(one).some(hasPassed));
  return isRoutine ? `${silence}, though each recent merge had passed them` : silence;
}

/** No filter by path explains their absence: they failed here, or Reeve saw them pass and then updated it. */
function isTestOwed(pull: Pull): boolean {
  const isUpdated = pull.changed.head > pull.changed.headByPerson;
  return lastTestOf(pull)?.state === "failure" || (isUpdated && pull.head.parents[0].wasShownTested === true);
}

/** Each of these looks just like a filter by path. */
function silentTests(world: World, pull: Pull): string | undefined {
  const { head, heads, base, pushedAt } = pull;
  if (testsOf(head).length > 0)
    return testsOf(head).every(({ state }) => state === "skipped") ? "CI skipped the tests" : undefined;
  const landed = lastLanded(world, base).filter(({ runs }) => runs.length > 0);
  const hasTests = (one: { runs: Run[] }) => testsOf(one).length > 0;
  const past = landed.length > 0 ? landed : [world.tips[base]];
  if (![...heads, ...past].some(hasTests)) return "no recent change had run the tests";
  const silence = world.clock.now - Math.max(pushedAt, ...head.runs.map(({ updatedAt }) => updatedAt));
  const minutes = landed.every(hasTests) ? 30 : 10;
  return silence >= minutes * MINUTE ? `the tests had not started after ${minutes} minutes` : undefined;
}
