import type { Breach, Counts } from "./journal.ts";
import { type Call, Link } from "./link.ts";
import { judgeAtRest } from "./oracle/at-rest.ts";
import { Evidence } from "./oracle/evidence.ts";
import { judgeTrust } from "./oracle/trust.ts";
import { Witness } from "./oracle/witness.ts";
import { Queue } from "./queue.ts";
import { Documents } from "./store.ts";
import { wiringOn } from "./wiring.ts";
import { work } from "./worker.ts";
import { type Item, MAINTAINER } from "./world/items.ts";
import { open } from "./world/opening.ts";
import { act, say } from "./world/people.ts";
import { World } from "./world/world.ts";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const STORM_MS = 70_000;
const MOST_CALM_DAYS = 20;
/** Many times what a history needs. Only a loop gets there. */
const MOST_CALLS = 40_000;

export type Outcome = { counts: Counts; breach: Breach | undefined; trace: string[] | undefined };

/** The act that puts this call most to the test. */
function likelyAt({ kind, name, item }: Call): string | undefined {
  if (name.startsWith("merge ")) return "a push";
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

  constructor(seed: number, isTraced = false) {
    this.#world = new World(seed, isTraced);
    this.#world.announce = (item) => this.#deliver(item);
    this.#queue = new Queue(this.#world);
    this.#actsLeft = this.#world.settings.acts;
  }

  async run(): Promise<Outcome> {
    const { journal, settings } = this.#world;
    journal.say("settings", JSON.stringify(settings));
    for (let worker = 0; worker < settings.workers; worker++) this.#startWorker();
    await this.#storm();
    await this.#calm();
    judgeAtRest(this.#world, this.#evidence);
    judgeTrust(this.#world, this.#documents);
    return { counts: journal.counts, breach: journal.breach, trace: journal.trace };
  }

  async #storm(): Promise<void> {
    const { clock, dice, settings, journal } = this.#world;
    const sometime = (run: () => void) => clock.after(dice.between(0, STORM_MS), run);
    this.#queue.runUntil(clock.now + STORM_MS);
    for (const kind of settings.opens) clock.after(dice.between(0, 1_500), () => open(this.#world, kind));
    for (let count = 0; count < settings.acts; count += 2) sometime(() => this.#act());
    sometime(() => this.#queue.add("sweep"));
    if (settings.hasPoller) {
      clock.after(dice.between(0, 4_000), () => this.#queue.add("poll"));
      sometime(() => this.#queue.add("poll"));
    }
    clock.after(STORM_MS, () => {
      this.#world.isStormy = false;
      journal.say("--", "the faults stop");
    });
    await clock.runOut(() => journal.breach !== undefined);
  }

  async #calm(): Promise<void> {
    const { clock, journal } = this.#world;
    this.#world.isCalm = true;
    for (let day = 1; day <= MOST_CALM_DAYS && !journal.breach; day++) {
      // An issue that has lain for a whole day when Reeve first lists them is left alone on purpose.
      clock.now += day === 1 ? DAY - HOUR : DAY;
      this.#lastWrite = undefined;
      this.#tidyUp();
      this.#queue.runUntil(clock.now);
      this.#queue.add("sweep");
      await clock.runOut(() => journal.breach !== undefined);
      journal.require(
        this.#queue.isAtRest,
        "every job ends",
        "a worker waits for something outside the simulation",
      );
      if (!this.#lastWrite && day > 1) return;
    }
    journal.require(false, "the writes stop", `the last was ${this.#lastWrite?.name}`);
  }

  /** CI ends, and a maintainer does what a failed review asks of them. */
  #tidyUp(): void {
    for (const pull of this.#world.pulls.filter(({ state }) => state === "open")) {
      if (pull.head.ci === "pending") pull.head.ci = "passed";
      if (!pull.comments.some(({ body }) => body.includes("`/reeve review` to try again"))) continue;
      this.#world.journal.say(MAINTAINER.login, `#${pull.number}: /reeve review`);
      say(this.#world, pull, MAINTAINER, "review");
    }
  }

  #act(on?: Item, likely?: string): void {
    const { dice, items } = this.#world;
    const item = on ?? dice.pick(items);
    // A push can always race a merge, however much has happened before.
    if (item && item.state !== "merged" && (likely === "a push" || this.#actsLeft-- > 0))
      act(this.#world, item, likely);
  }

  #deliver({ kind, number }: Item): void {
    const { clock, dice, journal, isStormy } = this.#world;
    const serial = ++this.#deliveries.sent;
    const copies = isStormy ? dice.pick([0, 1, 1, 1, 1, 1, 2]) : 1;
    if (copies !== 1) journal.count(`fault: delivery ${copies === 0 ? "lost" : "doubled"}`);
    for (let copy = 0; copy < copies; copy++) {
      clock.after(dice.between(10, isStormy && dice.chance(0.2) ? 15_000 : 300), () => {
        if (serial < this.#deliveries.newest) journal.count("fault: delivery reordered");
        this.#deliveries.newest = Math.max(serial, this.#deliveries.newest);
        this.#queue.add(`${kind} ${number}`);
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
        if (++this.#calls > MOST_CALLS)
          world.journal.require(false, "the writes stop", "the calls go on and on");
      },
      onFault: (fault) => {
        if (fault.startsWith("store")) witness.losesStore();
        if (fault === "freeze" || link.isDead) this.#queue.stopRenewing(link);
        if (link.isDead) world.clock.after(world.dice.between(500, 10_000), () => this.#startWorker());
      },
    });
    void work(world, this.#queue, link, wiringOn(world, link, witness, this.#documents));
  }
}
