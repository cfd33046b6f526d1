// The target branches: their past, and what maintainers push to them directly.
import { runAtOnce, startCi } from "./ci.ts";
import { type Commit, compare, type Tree } from "./git.ts";
import type { Pull } from "./items.ts";
import { changed, FIRST_TREE, type Kind } from "./project.ts";
import type { World } from "./world.ts";

export const DEFAULT_BRANCH = "develop";
export const BRANCHES = [DEFAULT_BRANCH, "release"];

const otherChange = (world: World, tree: Tree, kind: Kind) =>
  changed(world, tree, 1_000 + world.step(), kind, "sound");

/** Both branches share two commits, and the default one may have a third. */
export function layPast(world: World): void {
  const { ciRunsOnTargets, isDefaultAhead, isBrokenAtFirst, mergedBefore } = world.settings;
  const onTopOf = (parent: Commit, kind: Kind = "plain") =>
    world.commit([parent], otherChange(world, parent.tree, kind));
  const root = world.commit([], FIRST_TREE);
  const shared = onTopOf(root);
  const tip = isBrokenAtFirst ? onTopOf(shared, "breakage") : isDefaultAhead ? onTopOf(shared) : shared;
  if (ciRunsOnTargets) for (const commit of [root, shared, tip]) runAtOnce(world, commit);
  const head = world.commit([root], shared.tree);
  runAtOnce(world, head);
  for (const branch of BRANCHES) {
    world.tips[branch] = branch === DEFAULT_BRANCH ? tip : shared;
    for (let count = 0; count < mergedBefore; count++) world.landed.push({ branch, runs: head.runs });
  }
}

/** A branch may be the head of a pull request, which then moves with it. */
export function land(world: World, branch: string, tree: Tree): Commit {
  const commit = world.commit([world.tips[branch]], tree);
  const owner = world.pulls.find(({ headBranch, state }) => headBranch === branch && state === "open");
  world.tips[branch] = commit;
  if (owner) {
    world.push(owner, commit);
    world.announce(owner);
  } else startCi(world, commit);
  return commit;
}

export const pushing =
  (kind: Kind) =>
  (world: World, { base }: Pull) =>
    land(world, base, otherChange(world, world.tips[base].tree, kind));

export function pushConflict(world: World, { base, number }: Pull): void {
  land(world, base, changed(world, world.tips[base].tree, number, "plain", "sound"));
}

/** A force-push drops a commit that the head holds, so the same head then brings more code. */
export function rewriteTarget(world: World, { base, head }: Pull): void {
  const [parent] = compare(world.tips[base], head).base.parents;
  if (parent && BRANCHES.includes(base)) world.moveTip(base, parent);
}
