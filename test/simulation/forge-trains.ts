import type { Branches, BuildOutcome, TrainRequest } from "../../src/adapters/forge/port.ts";
import type { Link } from "./link.ts";
import { judgeBoarding } from "./oracle/trains.ts";
import { startCi } from "./world/ci.ts";
import { type Commit, compare } from "./world/git.ts";
import type { Pull } from "./world/items.ts";
import { type Car, type Train, treeId } from "./world/trains.ts";
import type { World } from "./world/world.ts";

const built = ({ commit, cars }: Train): BuildOutcome => ({
  result: "built",
  commit: commit.id,
  cars: cars.map(({ pull, tree }) => ({ number: pull.number, tree: treeId(tree) })),
});

function build(world: World, { branch, base, pulls }: TrainRequest): BuildOutcome {
  const before = world.trains.findLast((train) => train.branch === branch);
  if (before && world.ownBranches.has(branch)) return built(before);
  const start = world.commits.get(base) as Commit;
  const cars: Car[] = [];
  let tip = start;
  for (const { number, head: id } of pulls) {
    const head = world.commits.get(id) as Commit;
    const tree = compare(tip, head).merged;
    if (!tree) return { result: "conflict", number };
    const pull = world.items[number - 1] as Pull;
    cars.push({ pull, base: pull.base, head, onto: tip.tree, tree });
    tip = world.commit([tip], tree);
  }
  const train = { branch, cars, commit: world.commit([start, ...cars.map(({ head }) => head)], tip.tree) };
  judgeBoarding(world, train);
  world.trains.push(train);
  world.ownBranches.set(branch, train.commit);
  world.journal.count("train: built");
  world.journal.say(
    "forge",
    `${train.commit.id.slice(0, 7)} is a train of ${pulls.map(({ number }) => `#${number}`)}`,
  );
  startCi(world, train.commit, undefined, true);
  return built(train);
}

export function branchesOn(world: World, link: Link): Branches {
  const read = <T>(name: string, effect: () => T) => link.call({ kind: "read", name }, effect);
  return {
    tip: (branch) =>
      read(`tip of ${branch}`, () => {
        const tip = world.tips[branch] ?? world.ownBranches.get(branch);
        return tip && { commit: tip.id, tree: treeId(tip.tree) };
      }),
    treeOf: (commit) => read("tree", () => treeId((world.commits.get(commit) as Commit).tree)),
    list: (prefix) =>
      read("branches", () => [...world.ownBranches.keys()].filter((name) => name.startsWith(prefix))),
    build: (request) =>
      link.call({ kind: "post", name: `build ${request.branch}` }, () => build(world, request)),
    remove: (branch) =>
      link.call({ kind: "write", name: `remove ${branch}` }, () => void world.ownBranches.delete(branch)),
  };
}
