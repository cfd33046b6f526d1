// Histories of what follows merges: the real loop, under the same faults as the others, on a target that breaks.
import { Link } from "../link.ts";
import { Evidence } from "../oracle/evidence.ts";
import { Witness } from "../oracle/witness.ts";
import { Queue } from "../queue.ts";
import { ROOMY } from "../settings.ts";
import { Documents } from "../store.ts";
import { wiringOn } from "../wiring.ts";
import { work } from "../worker.ts";
import type { Run } from "../world/ci.ts";
import { firstParents } from "../world/git.ts";
import { MAINTAINER, type Pull, REEVE, topicOf } from "../world/items.ts";
import { open } from "../world/opening.ts";
import { say } from "../world/people.ts";
import { DEFAULT_BRANCH, pushConflict } from "../world/target.ts";
import { World } from "../world/world.ts";
import { Aftermath, CHECK, revertsOn } from "./forge.ts";

const MINUTE = 60_000;
const STORM_MS = 4 * MINUTE;

/** Every change is sound and passes its own CI, so that there are merges to watch. */
const SETTINGS = {
  ...{ budget: ROOMY, mergesPerDay: 50, modelFaultRate: 0, hasPolicyFile: false, approves: false },
  ...{ isAllSound: true, isAllBuggy: false, kindsOfChange: { plain: 1 }, behindRate: 0 },
  ...{ ciPace: "instant", ciRunsOnTargets: true, ciNamesEvents: false, mishapRate: 0, losesStore: false },
};

/** `forgets` names a part of the record that the store drops, to show that the oracle can tell. */
export async function revertHistory(seed: number, { isTraced = false, forgets = "" } = {}) {
  // Odd seeds lean towards other matters.
  const world = new World(2 * seed, isTraced);
  const { clock, dice, journal } = world;
  Object.assign(world.settings, SETTINGS, { firstKinds: [], faultRate: dice.pick([0.05, 0.15]) });
  const [queue, documents, evidence] = [new Queue(world), new Documents(), new Evidence()];
  const after = new Aftermath(world);

  const first = world.tips[DEFAULT_BRANCH];
  const passed = { name: CHECK, tree: first.tree, state: "success", startedAt: 0, updatedAt: 0 };
  first.runs = [...first.runs.filter(({ state }) => state === "success"), passed as Run];
  after.results.set(first, ["success"]);
  world.announce = ({ number }) => clock.after(dice.between(10, 300), () => queue.add(`pull ${number}`));
  const merge = world.merge.bind(world);
  world.merge = (pull, by) => {
    const isApproved = pull.said.some(({ means }) => means === "approve");
    journal.require(!after.reverts.has(pull) || isApproved, "a revert waits for a person", `#${pull.number}`);
    if (after.reverts.has(pull)) journal.count("a revert merged");
    merge(pull, by);
    after.test(world.tips[pull.base]);
  };

  let workers = 0;
  let hasWritten = false;
  function startWorker() {
    const witness = new Witness(world, evidence);
    const link = new Link(`worker ${++workers}`, {
      world,
      interrupt() {},
      onCall({ kind }) {
        hasWritten ||= !kind.endsWith("read");
      },
      onFault(fault) {
        witness.isUpset();
        if (fault === "freeze" || link.isDead) queue.stopRenewing(link);
        if (link.isDead) clock.after(dice.between(500, 10_000), startWorker);
      },
    });
    const wiring = wiringOn(world, link, witness, documents);
    const put: typeof wiring.store.put = (key, value, ...rest) =>
      wiring.store.put(key, { ...(value as object), [forgets]: undefined }, ...rest);
    const store = forgets ? { ...wiring.store, put } : wiring.store;
    void work(world, queue, link, {
      ...wiring,
      store,
      forge: { ...wiring.forge, reverts: revertsOn(after, link) },
    });
  }

  function propose() {
    const pull = Object.assign(open(world, "pull"), { draft: false });
    if (dice.chance(0.5)) after.faulty.add(`src/file${pull.number}.rb`);
  }

  function act() {
    const pull = dice.pick(
      world.pulls.filter((one) => one.state === (after.reverts.has(one) ? "open" : "merged")),
    );
    if (!pull) return;
    if (after.reverts.has(pull)) {
      if (dice.chance(0.5)) world.close(pull, MAINTAINER);
      else say(world, pull, MAINTAINER, "approve");
    } else if (dice.chance(0.3)) {
      pushConflict(world, pull);
      after.test(world.tips[pull.base]);
    } else {
      world.comment(pull, MAINTAINER, "/reeve revert");
      after.orders.push({ pull, id: pull.comments.at(-1).id });
    }
    journal.say(MAINTAINER.login, `acts on #${pull.number}`);
    if (dice.chance(0.8)) world.announce(pull);
  }

  async function pass(minutes: number, sweeps: number) {
    queue.runUntil(clock.now + minutes * MINUTE);
    for (let sweep = 1; sweep <= sweeps; sweep++)
      clock.after((sweep * minutes * MINUTE) / sweeps, () => queue.add("sweep"));
    await clock.runOut(() => journal.isBreached);
  }

  startWorker();
  startWorker();
  for (let count = dice.between(1, 3); count > 0; count--) clock.after(dice.between(0, MINUTE), propose);
  for (let count = dice.between(0, 4); count > 0; count--) clock.after(dice.between(MINUTE, STORM_MS), act);
  clock.after(STORM_MS, () => Object.assign(world, { isStormy: false }));
  await pass(STORM_MS / MINUTE, 2);
  // Each pause outlasts the wait for a re-run that never started.
  for (let round = 0; round === 0 || (hasWritten && round < 10); round++) {
    hasWritten = false;
    for (const revert of round === 0 ? after.reverts.keys() : [])
      if (revert.state === "open" && dice.chance(0.5)) say(world, revert, MAINTAINER, "approve");
    clock.now += 31 * MINUTE;
    if (!journal.isBreached) await pass(0.1, 1);
  }
  if (!journal.isBreached) judgeAtRest(after, documents, evidence);

  const written = () => world.pulls.flatMap((pull) => [pull.number, ...saidOn(pull)]).join();
  const before = written();
  documents.clear();
  if (!journal.isBreached) await pass(0.1, 1);
  journal.require(journal.isBreached || written() === before, "a lost store repeats nothing", written());
  return journal;
}

const saidOn = ({ comments }: Pull) => comments.map(topicOf).filter((topic) => topic?.startsWith("revert-"));

function judgeAtRest(after: Aftermath, documents: Documents, { sittings }: Evidence): void {
  const { journal, pulls, tips, commits } = after.world;
  const stored = documents.get("forge.example/1/trust/reverts")?.value as { reverts } | undefined;
  for (const pull of pulls) {
    const must = (holds: boolean, rule: string) => journal.require(holds, rule, `#${pull.number}`);
    const said = saidOn(pull);
    must(new Set(said).size === said.length, "nothing is said twice");
    for (const { id } of after.orders.filter((order) => order.pull === pull))
      must(said.includes(`revert-reply ${id}`), "every command is answered");
    must(!after.reverts.has(pull) || !sittings.some(({ item }) => item === pull), "no model reads a revert");
    const heard = stored?.reverts.filter(({ target }) => target.number === pull.number).length ?? 0;
    const merged = after.revertsOf(pull).filter(({ state }) => state === "merged").length;
    must(heard === merged, "trust hears of a revert once, when it merges");
    if (pull.state !== "merged") continue;

    const line = firstParents(tips[pull.base]);
    const later = line.slice(0, line.indexOf(commits.get(pull.ending.commit)));
    const isMended = later.some((commit) => after.resultsOn(commit).includes("success"));
    must(isMended || !after.isSingledOut(pull) || said.includes("revert-notice"), "a breakage is reported");
    if (pull.comments.some(({ body }) => body.includes("is not clear"))) journal.count("candidates named");
  }
  const own = documents.get(`forge.example/1/trust/account/${REEVE.id}`)?.value as { history } | undefined;
  journal.require(!own?.history.entries.length, "a revert counts for nobody's trust", REEVE.login);
}
