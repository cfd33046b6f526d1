// CI, which really tests a tree. Only a push, or a new pull request, starts it.
import { type Commit, compare, differences, firstParents, type Tree } from "./git.ts";
import type { Pull } from "./items.ts";
import { isProse, passesTests } from "./project.ts";
import type { World } from "./world.ts";

const MINUTE = 60_000;
const SLOW_MS = 75_000;

/** Only `test` can tell a broken tree. `docs` runs when prose has changed. */
type Name = "lint" | "test" | "docs";

export type Run = {
  name: Name;
  /** Undefined for a push to a target. */
  pull: Pull | undefined;
  tree: Tree;
  state: "in_progress" | "success" | "failure" | "skipped";
  startedAt: number;
  updatedAt: number;
};

export const MISHAPS = {
  "the tests start late": 3,
  "the tests start after an hour": 2,
  "the tests finish late": 2,
  "the tests never come": 2,
  "the tests are skipped": 2,
  "every check is skipped": 1,
  "no check comes": 2,
};
export type Mishap = keyof typeof MISHAPS;

const resultOf = ({ name, tree }: Pick<Run, "name" | "tree">) =>
  name !== "test" || passesTests(tree) ? "success" : "failure";

export function finish(world: World, run: Run, state: Run["state"] = resultOf(run)): void {
  Object.assign(run, { state, updatedAt: world.clock.now });
  if (run.name === "test" && state === "success") world.passedTrees.add(run.tree);
}

function begin(world: World, commit: Commit, name: Name, pull?: Pull): Run {
  const { now } = world.clock;
  const merged = pull && world.settings.ciTestsTheMerge && compare(world.tips[pull.base], commit).merged;
  const tree = merged || commit.tree;
  const run: Run = { name, pull, tree, state: "in_progress", startedAt: now, updatedAt: now };
  commit.runs = [...commit.runs.filter((other) => other.name !== name || other.pull !== pull), run];
  return run;
}

/** For what lies before the history begins. */
export function runAtOnce(world: World, commit: Commit): void {
  for (const name of ["lint", "test"] as const) finish(world, begin(world, commit, name));
}

/** CI that tests the merge filters by the whole pull request. Other CI goes by the last commit. */
function pathsSeen(world: World, commit: Commit, pull?: Pull): string[] {
  const edits =
    pull && world.settings.ciTestsTheMerge
      ? compare(world.tips[pull.base], commit).edits
      : differences(commit.parents[0].tree, commit.tree);
  return edits.map(({ path }) => path);
}

export function startCi(world: World, commit: Commit, pull?: Pull, isTrain = false): void {
  const { clock, dice, journal, settings } = world;
  if (!pull && !isTrain && !settings.ciRunsOnTargets) return;
  const planned = isTrain ? settings.trainRuns.shift() : undefined;
  if (planned) journal.count(`train: ${planned}`);
  if (planned === "silent") return;
  const mishap =
    world.isStormy && dice.chance(settings.mishapRate) ? dice.weighted(settings.mishaps) : undefined;
  if (mishap) {
    journal.count(`ci: ${mishap}`);
    journal.say("ci", `!! ${commit.id.slice(0, 7)}: ${mishap}`);
  }
  if (mishap === "no check comes") return;

  const after = (ms: number, next: () => void) => (ms === 0 ? next() : clock.after(ms, next));
  const usually = (most: number) => (settings.ciPace === "instant" ? 0 : dice.between(100, most));
  const isSlow = settings.ciPace === "slow" && pull && world.isStormy;
  const lately = () => dice.between(10_000, dice.pick([MINUTE, 8 * MINUTE]));
  function schedule(
    name: Name,
    { startsIn = usually(1_000), takes = isSlow ? SLOW_MS : usually(3_000), isSkipped = false },
  ) {
    after(startsIn, () => {
      const run = begin(world, commit, name, pull);
      after(takes, () => {
        const byChance = planned === "flaky" && name === "test" ? "failure" : undefined;
        finish(world, run, isSkipped || mishap === "every check is skipped" ? "skipped" : byChance);
        journal.say("ci", `${commit.id.slice(0, 7)}: ${name}: ${run.state}`);
        if (pull && startsIn + takes > 0) world.announce(pull);
        if (isTrain) world.announce({ kind: "train", number: 1 });
      });
    });
  }

  const paths = pathsSeen(world, commit, pull);
  const filter = paths.every(isProse) ? settings.testsOnProse : "run";
  if (filter !== "run") journal.count("ci: the tests are filtered by path");
  schedule("lint", {});
  if (settings.hasDocsCheck && paths.some(isProse)) schedule("docs", {});
  if (filter === "absent" || mishap === "the tests never come") return;
  schedule("test", {
    isSkipped: filter === "skipped" || mishap === "the tests are skipped",
    ...(mishap === "the tests start late" && { startsIn: lately() }),
    ...(mishap === "the tests start after an hour" && { startsIn: 60 * MINUTE }),
    ...(mishap === "the tests finish late" && { takes: lately() }),
  });
}

export const testsOf = ({ runs }: Pick<Commit, "runs">) => runs.filter(({ name }) => name === "test");

const isResult = ({ state }: Run) => state === "success" || state === "failure";

/** What the tests last said of a branch. */
export function lastTestOn(tip: Commit): Run | undefined {
  return firstParents(tip).flatMap(testsOf).find(isResult);
}

/** What the tests last said of any head that the pull request has had. */
export function lastTestOf({ heads }: Pull): Run | undefined {
  const results = heads.flatMap(testsOf).filter(isResult);
  return results.sort((one, other) => one.updatedAt - other.updatedAt).at(-1);
}
