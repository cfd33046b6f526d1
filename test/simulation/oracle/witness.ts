import type { Item, Pull } from "../world/items.ts";
import type { World } from "../world/world.ts";
import { judgeBill } from "./budgets.ts";
import type { Evidence, Matter, Opinion, Sitting } from "./evidence.ts";
import { againstClosing, type IssueFacts, issueFacts } from "./issues.ts";
import { againstClose, againstMerge, type PullFacts, pullFacts } from "./pulls.ts";

type Ending = "merge" | "close" | "completed" | "not-planned";
type Facts = PullFacts | IssueFacts;
type Look = { step: number; at: number; facts: Facts };

/** The longest that a last look may lie back when its merge or close is sent. */
const WINDOW_MS = 60_000;
const TURN_MS = 180_000;

/**
 * Watches one worker from outside. A merge or a close is judged by what is true as it takes effect. Only what
 * became true after the last look is excused, and a look that a write or a model call followed is no last look.
 */
export class Witness {
  readonly #world: World;
  readonly #evidence: Evidence;
  readonly #looks = new Map<Item, Look>();
  readonly #workedAt = new Map<Item, number>();
  readonly #sittings = new Map<Item, Sitting>();
  readonly #forgivable = new Set<Sitting>();
  #sawAutonomyAt = 0;

  constructor(world: World, evidence: Evidence) {
    this.#world = world;
    this.#evidence = evidence;
  }

  looksAt<Of extends Item>(item: Of): Of {
    const sitting = this.#sittings.get(item);
    if (sitting) sitting.isKept = !this.#forgivable.has(sitting);
    this.#sittings.delete(item);
    this.#looks.set(item, {
      step: this.#world.step(),
      at: this.#world.clock.now,
      facts: this.#factsOf(item),
    });
    return item;
  }

  readsPolicy(): void {
    if (this.#world.isAutonomous) this.#sawAutonomyAt = this.#world.step();
  }

  worksOn(item: Item): void {
    this.#looks.delete(item);
    this.#workedAt.set(item, this.#world.step());
  }

  losesStore(): void {
    for (const sitting of this.#sittings.values()) this.#forgivable.add(sitting);
  }

  hears(item: Item, { code, base, words }: Matter, seat: string, opinion: Opinion | undefined): void {
    let sitting = this.#sittings.get(item);
    if (!sitting) {
      sitting = { item, matter: { code, base, words }, seats: new Map(), dollars: 0, isKept: false };
      this.#sittings.set(item, sitting);
      this.#evidence.sittings.push(sitting);
    }
    sitting.seats.set(seat, opinion);
  }

  isBilled(item: Item, dollars: number): void {
    const sitting = this.#sittings.get(item) as Sitting;
    sitting.dollars += dollars;
    this.#evidence.bills.push({ day: this.#today(), item, dollars });
    judgeBill(this.#world, this.#evidence, sitting);
  }

  /** Gives the function that judges it, should it take effect. */
  sendsFinal(item: Item): (ending: Ending) => void {
    const { journal, clock } = this.#world;
    const look = this.#looks.get(item);
    const age = look ? clock.now - look.at : Number.POSITIVE_INFINITY;
    const hasReadPolicy = this.#sawAutonomyAt > (this.#workedAt.get(item) ?? 0);
    this.worksOn(item);

    return (ending) => {
      const rule =
        ending === "merge" ? "nothing merges but through a true gate" : "nothing is closed wrongly";
      const before = look && age <= WINDOW_MS ? this.#against(ending, look.facts) : undefined;
      for (const reason of this.#against(ending, this.#factsOf(item))) {
        journal.require(before?.includes(reason) === false, rule, `#${item.number}, against ${reason}`);
        journal.count(`window: ${ending === "merge" ? "merge" : "close"} against ${reason}`);
      }
      if (!this.#world.isAutonomous) {
        journal.require(hasReadPolicy, rule, `#${item.number}, against the policy`);
        journal.count("window: a switch of mode");
      }
      journal.count(
        ending === "merge" ? "merge" : `close: ${item.kind === "pull" ? "pull request" : ending}`,
      );
      if (ending === "merge") this.#judgeMerge(item as Pull, look);
    };
  }

  /** What no window excuses. */
  #judgeMerge(pull: Pull, look: Look | undefined): void {
    const { journal, settings, clock } = this.#world;
    const { merges } = this.#evidence;
    const seen = look?.facts as PullFacts | undefined;
    journal.require(seen?.head === pull.head, "only the commit that was looked at merges", `#${pull.number}`);
    const rival = merges.find(({ base, step }) => base === pull.base && step > (look?.step ?? 0));
    // A turn covers the branch that was looked at, for as long as a call can take.
    const isOutOfTurn = seen?.matter.base !== pull.base || clock.now - (look?.at ?? 0) > TURN_MS;
    if (rival) journal.count("window: a merge out of turn");
    journal.require(
      !rival || isOutOfTurn || rival.isOutOfTurn,
      "a branch takes one merge at a time",
      `#${rival?.pull.number} landed after the last look at #${pull.number}`,
    );
    journal.require(
      !merges.some((merge) => merge.pull === pull),
      "no merge happens twice",
      `#${pull.number}`,
    );
    const day = this.#today();
    merges.push({ step: this.#world.step(), day, pull, base: pull.base, isOutOfTurn });
    const today = merges.filter((merge) => merge.day === day).length;
    journal.require(today <= settings.mergesPerDay, "no budget is passed", `${today} merges in a day`);
  }

  #factsOf(item: Item): Facts {
    return item.kind === "pull" ? pullFacts(item, this.#evidence) : issueFacts(item);
  }

  #against(ending: Ending, facts: Facts): string[] {
    if (ending === "merge") return againstMerge(facts as PullFacts, this.#evidence);
    if (ending === "close") return againstClose(facts as PullFacts, this.#evidence);
    return againstClosing(facts as IssueFacts, ending, this.#evidence);
  }

  #today(): string {
    return this.#world.time().slice(0, 10);
  }
}
