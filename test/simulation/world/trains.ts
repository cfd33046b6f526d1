// Reeve's branches, and what became of each train. Nothing here comes from Reeve's records.
import { createHash } from "node:crypto";
import { testsOf } from "./ci.ts";
import type { Commit, Tree } from "./git.ts";
import type { Pull } from "./items.ts";
import type { World } from "./world.ts";

/** `landed` is the target's tree once Reeve had merged it from this train. */
export type Car = { pull: Pull; base: string; head: Commit; onto: Tree; tree: Tree; landed?: Tree };
export type Train = { branch: string; commit: Commit; cars: Car[] };

const ids = new WeakMap<Tree, string>();

export function treeId(tree: Tree): string {
  const id =
    ids.get(tree) ??
    createHash("sha1")
      .update(JSON.stringify([...tree].sort()))
      .digest("hex");
  ids.set(tree, id);
  return id;
}

export const isSameTree = (one: Tree, other: Tree) => treeId(one) === treeId(other);

/** Its place in a train that CI has passed, if the target is as it was there. */
export function seatOf(world: World, pull: Pull): Car | undefined {
  const { tree } = world.tips[pull.base] as Commit;
  return world.trains
    .filter(({ commit }) => testsOf(commit).some(({ state }) => state === "success"))
    .flatMap(({ cars }) => cars)
    .findLast((car) => car.pull === pull && car.head === pull.head && isSameTree(car.onto, tree));
}

/** The trains on which that head went alone, and on which a check failed. */
export const failuresAlone = ({ trains }: World, pull: Pull, heads = [pull.head]) =>
  trains.filter(
    ({ cars: [car, second], commit }) =>
      !second &&
      car.pull === pull &&
      heads.includes(car.head) &&
      commit.runs.some(({ state }) => state === "failure"),
  );
