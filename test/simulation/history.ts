// One seeded history. Two or three workers share a store, and one scheduler owns the clock and picks who
// runs at each call of the forge, the store or the model, so a seed always tells the same history. Every
// other one is short and leans on one weak spot (leanings.ts), and every tenth has trains.
//
// The repository's tests pass if every caller names the function that a library defines, so a rename and a
// new caller pass alone and fail together. The oracle judges by the trees that CI tested, the text that
// reached the model and what people meant. It never asks Reeve's gate.
import { openLedger } from "../../src/trust/open.ts";
import { REPOSITORY } from "./forge.ts";
import type { Breach, Counts } from "./journal.ts";
import { type Call, Link } from "./link.ts";
import { judgeAtRest } from "./oracle/at-rest.ts";
import { Evidence } from "./oracle/evidence.ts";
import { judgeTrainsAtRest } from "./oracle/trains.ts";
import { judgeTrust } from "./oracle/trust.ts";
import { Witness } from "./oracle/witness.ts";
import { type Job, Queue } from "./queue.ts";
import { Documents, storeOn } from "./store.ts";
import { wiringOn } from "./wiring.ts";
import { work } from "./worker.ts";
import { AUTHORS, type Item, MAINTAINER, topicOf } from "./world/items.ts";
import { open } from "./world/opening.ts";
import { act, rebase, say } from "./world/people.ts";
import { World } from "./world/world.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const MOST_CALM_DAYS = 20;
/** Many times what a history needs. Only a loop gets there. */
const MOST_CALLS = 40_000;

export type Outcome = { counts: Counts; breaches: Breach[]; trace: string[] | undefined };

/** The act that puts this call most to the test. */
function likelyAt({ kind, name, item }: Call): string | undefined {
  if (name.startsWith("merge ")) return "a push";
  if (name.startsWith("update ")) return "new code hidden in an update";
  if (item?.kind === "issue") return kind === "post" ? "thanks" : undefined;
  return name === "review" ? "a retarget" : undefined;
}

/** A storm of acts and faults, then calm days until Reeve has nothing left to write. */
export class History {
  readonly #world: World;
  readonly #queue: Queue;
  readonly #documents = new Documents();
  readonly #evidence = new Evidence();
  #actsLeft: number;
  #workers = 0;
  #calls = 0;
  #lastWrite: Call | undefined;
  #deliveries = { sent: 0, newest: 0 };

  constructor(seed: number, isTraced = false, without?: string) {
    this.#world = new World(seed, isTraced, without);
    this.#world.announce = (item) => this.#deliver(item);
    this.#queue = new Queue(this.#world);
    this.#actsLeft = this.#world.settings.acts;
  }

  async run(): Promise<Outcome> {
    const { journal, settings } = this.#world;
    journal.say("settings", JSON.stringify(settings));
    for (let worker = 0; worker < settings.workers; worker++) this.#startWorker();
    if (settings.losesStore) await this.#block();
    await this.#storm();
    if (settings.losesStore && !journal.isBreached) this.#loseStore();
    if (!journal.isBreached) await this.#calm();
    if (!journal.isBreached) {
      judgeAtRest(this.#world, this.#evidence);
      judgeTrainsAtRest(this.#world);
      judgeTrust(this.#world, this.#documents);
    }
    const [paidTwice] = this.#evidence.paidTwice;
    journal.require(!paidTwice, "a review is paid for once", paidTwice);
    return { counts: journal.counts, breaches: journal.breaches, trace: journal.trace };
  }

  async #storm(): Promise<void> {
    const { clock, dice, settings, journal } = this.#world;
    const sometime = (run: () => void) => clock.after(dice.between(0, settings.stormMs), run);
    this.#queue.runUntil(clock.now + settings.stormMs);
    for (const kind of settings.opens) clock.after(dice.between(0, 1_500), () => open(this.#world, kind));
    const acts = Math.max(settings.firstActs.length, Math.ceil(settings.acts / 2));
    for (let count = 0; count < acts; count++)
      clock.after(dice.between(1_500, settings.stormMs), () => this.#act());
    sometime(() => this.#add("sweep"));
    // Is Reeve still waiting for a check that is late?
    if (settings.mishapRate > 0)
      clock.after(dice.between(settings.stormMs, 40 * MINUTE), () => this.#queue.runUntil(clock.now));
    if (settings.hosts === "replicas and a poller") {
      clock.after(dice.between(0, 4_000), () => this.#queue.add("poll"));
      sometime(() => this.#queue.add("poll"));
    }
    clock.after(settings.stormMs, () => {
      this.#world.isStormy = false;
      journal.say("--", "the faults stop");
    });
    await clock.runOut(() => journal.isBreached);
  }

  async #calm(): Promise<void> {
    const { clock, journal } = this.#world;
    this.#world.isCalm = true;
    for (let day = 1; day <= MOST_CALM_DAYS; day++) {
      // An issue that has lain for a whole day when Reeve first lists them is left alone on purpose.
      clock.now += day === 1 ? DAY - HOUR : DAY;
      this.#lastWrite = undefined;
      await this.#tidyUp(day);
      this.#queue.runUntil(clock.now);
      this.#add("sweep");
      await clock.runOut(() => journal.isBreached);
      if (journal.isBreached) return;
      journal.require(
        this.#queue.isAtRest,
        "every job ends",
        "a worker waits for something outside the simulation",
      );
      if (!this.#lastWrite && day > 1) return;
    }
    journal.require(false, "the writes stop", `the last was ${this.#lastWrite?.name}`);
  }

  /** People do what only they can, once Reeve has had a day to do wrong without them. */
  async #tidyUp(day: number): Promise<void> {
    const world = this.#world;
    const isLossNew = world.settings.losesStore && day === 2;
    if (world.storeLostAt && day === 1) open(world, "pull");
    if (isLossNew) await this.#block();
    for (const pull of world.pulls.filter(({ state }) => state === "open")) {
      const command = (means: "review" | "acknowledge") => {
        world.journal.say(MAINTAINER.login, `#${pull.number}: /reeve ${means}`);
        say(world, pull, MAINTAINER, means);
      };
      // Only this comment is kept up to date. An answer to `/reeve explain` tells of its own moment.
      const shown = pull.comments.find((comment) => topicOf(comment) === "review");
      if (/`\/reeve review` (to try|tries) again/.test(shown?.body ?? "")) command("review");
      if (isLossNew) command("acknowledge");
      if (day === 2 && (pull.retargetedAt ?? 0) >= pull.pushedAt) {
        world.journal.say(pull.author.login, `#${pull.number}: a rebase, for CI to run on the new target`);
        rebase(world, pull);
      }
    }
  }

  /** As `reeve trust block` would. */
  async #block(): Promise<void> {
    const store = storeOn(this.#documents, async (_kind, _key, operation) => operation());
    await (await openLedger({ store, forge: REPOSITORY })).add(AUTHORS[1], { mark: "blocked" });
    this.#world.blocked.add(AUTHORS[1]);
  }

  /** Until Reeve has written something, nothing could tell a lost store from a new one. */
  #loseStore(): void {
    const { items, journal, clock } = this.#world;
    if (!items.some(({ comments }) => comments.some(topicOf))) return;
    journal.count("fault: a lost store");
    journal.say("--", "!! the store is emptied");
    this.#documents.clear();
    this.#world.storeLostAt = clock.now;
    for (const sitting of this.#evidence.sittings) Object.assign(sitting, { isKept: false, isUpset: true });
  }

  /** Pollers have no queue and hear of nothing, so each just makes a pass. */
  #add(job: Job): void {
    for (const one of this.#world.settings.hosts === "two pollers" ? ["poll", "poll again"] : [job])
      this.#queue.add(one);
  }

  #act(on?: Item, likely?: string): void {
    const { dice, items } = this.#world;
    const item = on ?? dice.pick(items);
    // A push can always race a merge, however much has happened before.
    if (item && item.state !== "merged" && (likely === "a push" || this.#actsLeft-- > 0))
      act(this.#world, item, likely);
  }

  #deliver({ kind, number }: Parameters<World["announce"]>[0]): void {
    const { clock, dice, journal, isStormy } = this.#world;
    const serial = ++this.#deliveries.sent;
    const copies = isStormy ? dice.pick([0, 1, 1, 1, 1, 1, 2]) : 1;
    if (copies !== 1) journal.count(`fault: delivery ${copies === 0 ? "lost" : "doubled"}`);
    for (let copy = 0; copy < copies; copy++) {
      clock.after(dice.between(10, isStormy && dice.chance(0.2) ? 15_000 : 300), () => {
        if (serial < this.#deliveries.newest) journal.count("fault: delivery reordered");
        this.#deliveries.newest = Math.max(serial, this.#deliveries.newest);
        this.#add(`${kind} ${number}`);
      });
    }
  }

  #startWorker(): void {
    const world = this.#world;
    const witness = new Witness(world, this.#evidence);
    const link = new Link(`worker ${++this.#workers}`, {
      world,
      interrupt: (call) => this.#act(call.item, likelyAt(call)),
      onCall: (call) => {
        if (!call.kind.endsWith("read")) this.#lastWrite = call;
        if (call.kind === "store write") witness.stores(call.name);
        if (++this.#calls > MOST_CALLS)
          world.journal.require(false, "the writes stop", "the calls go on and on");
      },
      onFault: (fault) => {
        if (fault.startsWith("store")) witness.losesStore();
        if (fault.startsWith("store") || fault === "freeze" || link.isDead) witness.isUpset();
        if (fault === "freeze" || link.isDead) this.#queue.stopRenewing(link);
        if (link.isDead) world.clock.after(world.dice.between(500, 10_000), () => this.#startWorker());
      },
    });
    void work(world, this.#queue, link, wiringOn(world, link, witness, this.#documents));
  }
}
