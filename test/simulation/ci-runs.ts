// What it costs CI to merge a flood of ready pull requests, with the real loop and no faults.
import { Link } from "./link.ts";
import { Evidence } from "./oracle/evidence.ts";
import { judgeTrainsAtRest } from "./oracle/trains.ts";
import { Witness } from "./oracle/witness.ts";
import { Queue } from "./queue.ts";
import { ROOMY, type Settings } from "./settings.ts";
import { Documents } from "./store.ts";
import { wiringOn } from "./wiring.ts";
import { work } from "./worker.ts";
import type { Pull } from "./world/items.ts";
import { open } from "./world/opening.ts";
import { changed, passesTests } from "./world/project.ts";
import { DEFAULT_BRANCH, land } from "./world/target.ts";
import { World } from "./world/world.ts";

const QUIET: Partial<Settings> = {
  budget: ROOMY,
  mergesPerDay: 50,
  hasPolicyFile: false,
  isAllSound: true,
  isSlowToMerge: false,
  isSlowToUpdate: false,
  behindRate: 0,
  ciPace: "quick",
  ciRunsOnTargets: true,
  ciTestsTheMerge: false,
};

/**
 * Each has passed CI, and the target has moved since. The one at `badAt`, from 0, fails with the target as it is now.
 * Counts the runs that Reeve starts by trains and by updates. Throws unless all others merge and the target passes.
 */
export async function ciRunsFor(
  count: number,
  { train, badAt }: Pick<Settings, "train"> & { badAt?: number },
) {
  const world = new World(0, false);
  const { clock, journal, tips } = world;
  world.isStormy = false;
  const firstKinds = Array.from({ length: count }, (_, index) => (index === badAt ? "caller" : "plain"));
  Object.assign(world.settings, QUIET, { train, firstKinds: [...firstKinds] });
  const pulls = firstKinds.map(() => Object.assign(open(world, "pull") as Pull, { draft: false }));
  land(world, DEFAULT_BRANCH, changed(world, tips[DEFAULT_BRANCH].tree, 0, "rename", "sound"));
  await clock.runOut(() => false);

  const [queue, evidence, documents] = [new Queue(world), new Evidence(), new Documents()];
  world.announce = ({ kind, number }) => queue.add(`${kind} ${number}`);
  const link = new Link("worker", { world, interrupt() {}, onCall() {}, onFault() {} });
  void work(world, queue, link, wiringOn(world, link, new Witness(world, evidence), documents));
  queue.runUntil(clock.now + 20 * 60_000);
  queue.add("sweep");
  await clock.runOut(() => journal.isBreached);

  judgeTrainsAtRest(world);
  const wrong = pulls.find(({ state }, index) => (state === "merged") === (index === badAt));
  journal.require(!wrong, "all but the bad one merge", `#${wrong?.number} is ${wrong?.state}`);
  journal.require(passesTests(tips[DEFAULT_BRANCH].tree), "the target passes", "it fails");
  const [breach] = journal.breaches;
  if (breach) throw new Error(`${breach.rule}: ${breach.detail}`);
  return world.trains.length + pulls.reduce((sum, { heads }) => sum + heads.length - 1, 0);
}
