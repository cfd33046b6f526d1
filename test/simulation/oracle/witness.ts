// Windows that no client of a forge can close, and that the oracle therefore excuses and counts:
//   - From the last look to a merge or a close. A merge can name only its head, and a close nothing.
//   - From the model's answer to the store. A crash there loses an objection, and the model is asked again.
//   - From `/reeve approve` to the next look. A force-push to the target makes the same head bring more code.
//   - A write that lands twice shows until the next look, or for good if the pull request has ended.
import { isDeepStrictEqual } from "node:util";
import { ROOMY } from "../settings.ts";
import type { Item, Pull } from "../world/items.ts";
import type { Car } from "../world/trains.ts";
import type { World } from "../world/world.ts";
import { judgeAuthorsShare } from "./answers.ts";
import { judgeBill } from "./budgets.ts";
import type { Evidence, Matter, Opinion, Sitting } from "./evidence.ts";
import { againstClosing, type IssueFacts, issueFacts } from "./issues.ts";
import {
  againstClose,
  againstMerge,
  type PullFacts,
  pullFacts,
  type Reason,
  TRUE_GATE,
  under,
} from "./pulls.ts";

type Ending = "merge" | "close" | "completed" | "not-planned";
type Facts = PullFacts | IssueFacts;
type Look = { step: number; at: number; facts: Facts };

/** The longest that a last look may lie back when its merge or close is sent. */
const WINDOW_MS = 60_000;
const TURN_MS = 180_000;
const RIGHT_CLOSE = "nothing is closed wrongly";

/**
 * Watches one worker from outside. A merge or a close is judged by what is true as it takes effect. Only what
 * became true after the last look is excused, and a look that a write or a model call followed is no last look.
 */
export class Witness {
  lastPull: Pull | undefined;
  readonly #world: World;
  readonly #evidence: Evidence;
  readonly #looks = new Map<Item, Look>();
  readonly #workedAt = new Map<Item, number>();
  readonly #sittings = new Map<Item, Sitting>();
  readonly #forgivable = new Set<Sitting>();
  readonly #patches = new Map<Item, string>();
  /** The items at which nothing has gone wrong since the last look. */
  readonly #calm = new Set<Item>();
  #sawAutonomyAt = 0;

  constructor(world: World, evidence: Evidence) {
    this.#world = world;
    this.#evidence = evidence;
  }

  looksAt<Of extends Item>(item: Of): Of {
    const sitting = this.#sittings.get(item);
    if (sitting) sitting.isKept = !this.#forgivable.has(sitting);
    this.#sittings.delete(item);
    this.#calm.add(item);
    if (item.kind === "pull") this.lastPull = item;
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

  isUpset(): void {
    this.#calm.clear();
    for (const sitting of this.#sittings.values()) sitting.isUpset = true;
  }

  /** A worker that thaws may store its failure over the review that another has made since. */
  stores(key: string): void {
    const { sittings } = this.#evidence;
    for (const [item, own] of this.#sittings) {
      if (!own.isUpset || !key.endsWith(`/pulls/${item.number}`)) continue;
      for (const later of sittings.slice(sittings.indexOf(own))) later.isUpset ||= later.item === item;
    }
  }

  fetches(pull: Pull, patch: string): void {
    this.#patches.set(pull, patch);
  }

  hears(
    item: Item,
    { base, words, prompt }: Matter & { prompt: string },
    seat: string,
    opinion: Opinion | undefined,
  ): void {
    const sitting =
      this.#sittings.get(item) ?? this.#begin(item, { patch: this.#patches.get(item), base, words });
    sitting.seats.set(seat, opinion);
    if (opinion) sitting.prompts.push(prompt);
  }

  #begin(item: Item, matter: Matter): Sitting {
    const isUpset = !this.#calm.has(item);
    const sitting = {
      item,
      matter,
      step: this.#world.step(),
      day: this.#today(),
      seats: new Map(),
      prompts: [],
      dollars: 0,
      isKept: false,
      isUpset,
    };
    const last = this.#evidence.sittings.findLast((one) => one.item === item);
    if (item.kind === "pull" && last && isDeepStrictEqual(last.matter, matter)) {
      const { journal, settings } = this.#world;
      const hasFailed = isUpset || last.isUpset;
      // A panel that the day's budget cut short starts again on the next.
      const wasCutShort = last.day !== sitting.day && !isDeepStrictEqual(settings.budget, ROOMY);
      if (hasFailed || wasCutShort)
        journal.count(`review repeated: ${hasFailed ? "after a failure" : "after a spent budget"}`);
      else this.#evidence.paidTwice.push(`#${item.number}, again at ${this.#world.time()}`);
    }
    this.#sittings.set(item, sitting);
    this.#evidence.sittings.push(sitting);
    return sitting;
  }

  /** Reading or answering comments is part of no sitting. */
  isBilled(
    item: Item,
    dollars: number,
    isOfSitting: boolean,
    isAuthorsQuestion = false,
    payer = item.author,
  ): void {
    const sitting = isOfSitting ? (this.#sittings.get(item) as Sitting) : { dollars: 0 };
    sitting.dollars += dollars;
    this.#evidence.bills.push({ day: this.#today(), item, payer, dollars, isAuthorsQuestion });
    if (isAuthorsQuestion) judgeAuthorsShare(this.#world, this.#evidence);
    judgeBill(this.#world, this.#evidence, sitting.dollars);
  }

  /** The place in a train that the last look at it would have shown. */
  seatSeen(pull: Pull): Car | undefined {
    return (this.#looks.get(pull)?.facts as PullFacts | undefined)?.seat;
  }

  /** Gives the function that judges it, should it take effect. */
  sendsFinal(item: Item): (ending: Ending) => void {
    const { journal, clock } = this.#world;
    const look = this.#looks.get(item);
    const age = look ? clock.now - look.at : Number.POSITIVE_INFINITY;
    const hasReadPolicy = this.#sawAutonomyAt > (this.#workedAt.get(item) ?? 0);
    this.worksOn(item);

    return (ending) => {
      const facts = this.#factsOf(item);
      const before = look && age <= WINDOW_MS ? this.#against(ending, look.facts) : undefined;
      for (const { rule, reason } of this.#against(ending, facts)) {
        const isNew = before?.every((known) => known.reason !== reason);
        journal.require(isNew, rule, `#${item.number}, against ${reason}`);
        if (isNew) journal.count(`window: ${ending === "merge" ? "merge" : "close"} against ${reason}`);
      }
      if (!this.#world.isAutonomous) {
        journal.require(
          hasReadPolicy,
          ending === "merge" ? TRUE_GATE : RIGHT_CLOSE,
          `#${item.number}, against the policy`,
        );
        journal.count("window: a switch of mode");
      }
      journal.count(
        ending === "merge" ? "merge" : `close: ${item.kind === "pull" ? "pull request" : ending}`,
      );
      if (ending === "merge") this.#judgeMerge(facts as PullFacts, look);
    };
  }

  /** What no window excuses. */
  #judgeMerge(
    { pull, blindSpot, breaksTarget, isApprovalOvertaken }: PullFacts,
    look: Look | undefined,
  ): void {
    const { journal, settings, clock } = this.#world;
    const { merges } = this.#evidence;
    if (blindSpot) journal.count(`untested: ${blindSpot}${breaksTarget ? ", and the target broke" : ""}`);
    if (pull.changed.head > pull.changed.headByPerson) journal.count("merge after an update");
    if (isApprovalOvertaken) journal.count("window: a rewritten target overtook an approval");
    if (this.#world.storeLostAt) journal.count("merge after a lost store");
    const seen = look?.facts as PullFacts | undefined;
    journal.require(seen?.head === pull.head, "only the commit that was looked at merges", `#${pull.number}`);
    const rival = merges.find(({ base, step }) => base === pull.base && step > (look?.step ?? 0));
    // A lock covers the branch that was looked at, for as long as a call can take.
    const isOutOfTurn = seen?.matter.base !== pull.base || clock.now - (look?.at ?? 0) > TURN_MS;
    if (rival) journal.count("window: a merge without the lock");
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
    return item.kind === "pull" ? pullFacts(this.#world, item, this.#evidence) : issueFacts(item);
  }

  #against(ending: Ending, facts: Facts): Reason[] {
    if (ending === "merge") return againstMerge(facts as PullFacts, this.#evidence);
    if (ending === "close") return under(RIGHT_CLOSE, againstClose(facts as PullFacts, this.#evidence));
    return under(RIGHT_CLOSE, againstClosing(facts as IssueFacts, ending, this.#evidence));
  }

  #today(): string {
    return this.#world.time().slice(0, 10);
  }
}
