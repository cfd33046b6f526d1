import { ServiceError } from "../../src/domain/errors.ts";
import type { Item } from "./world/items.ts";
import type { World } from "./world/world.ts";

type Kind = "store read" | "store write" | "read" | "write" | "post" | "final write" | "model";
/** A `post` is a write that creates something, so that repeating it leaves two. */
export type Call = { kind: Kind; name: string; item?: Item };

const ON_FORGE = { "5xx": 3, "rate limit": 1, crash: 1, freeze: 2 };
const ON_WRITE = {
  ...ON_FORGE,
  "time-out after effect": 3,
  "effect after time-out": 4,
  "crash after effect": 2,
};
const ON_STORE = { "store failure": 1, crash: 1, freeze: 1 };
const ON_STORE_WRITE = { ...ON_STORE, "store failure after effect": 2, "crash after effect": 2 };
type Fault = keyof typeof ON_WRITE | keyof typeof ON_STORE_WRITE;
export const FAULTS = Object.keys({ ...ON_WRITE, ...ON_STORE_WRITE });

type Odds = { ms: number; act: number; fault: number; faults: Partial<Record<Fault, number>> };

/** The rare calls matter most, so they get more than their share of trouble. `fault` scales the history's rate. */
const ODDS: Record<Kind, Odds> = {
  "store read": { ms: 4, act: 0.001, fault: 0.01, faults: ON_STORE },
  "store write": { ms: 8, act: 0.005, fault: 0.15, faults: ON_STORE_WRITE },
  read: { ms: 150, act: 0.01, fault: 0.08, faults: ON_FORGE },
  write: { ms: 400, act: 0.08, fault: 0.6, faults: ON_WRITE },
  post: { ms: 400, act: 0.15, fault: 2, faults: { ...ON_WRITE, freeze: 10, "effect after time-out": 8 } },
  "final write": { ms: 800, act: 0.4, fault: 2, faults: ON_WRITE },
  model: { ms: 4_000, act: 0.2, fault: 0.7, faults: { freeze: 1, "crash after effect": 1 } },
};
const RARE_WRITE = /\/(trust\/account|merges|objections)/;
const NEVER = new Promise<never>(() => {});

/** What a link tells the rest of the history. */
export type Surroundings = {
  world: World;
  /** Gives people their chance to act, just before a call takes effect. */
  interrupt(call: Call): void;
  onCall(call: Call): void;
  onFault(fault: Fault): void;
};

const failure = (message: string, retryAfterMs?: number) =>
  new ServiceError({ message, transient: true, retryAfterMs });

/** One worker's way to the forge, the store and the model, from its start to its death. */
export class Link {
  readonly name: string;
  isDead = false;
  #frozenCalls = 0;
  readonly #around: Surroundings;

  constructor(name: string, around: Surroundings) {
    this.name = name;
    this.#around = around;
  }

  get isFrozen(): boolean {
    return this.#frozenCalls > 0;
  }

  /** Every call waits here for its turn, and may meet a fault or a person. */
  async call<T>(call: Call, effect: () => T): Promise<T> {
    const { world } = this.#around;
    const { dice, clock, journal } = world;
    const odds = ODDS[call.kind];
    const fault = this.isDead ? undefined : this.#drawFault(call);
    if (fault === "freeze") this.#suffer(fault, call);
    const usual = dice.between(1, dice.chance(0.02) ? odds.ms + 1_000 : odds.ms);
    const turn = clock.wait(fault === "freeze" ? dice.between(22_000, 100_000) : usual);
    if (fault === "freeze") this.#frozenCalls++;
    if (turn) await turn;
    if (fault === "freeze") this.#frozenCalls--;
    if (this.isDead || journal.isBreached) return NEVER;
    if (world.isStormy && dice.chance(odds.act)) this.#around.interrupt(call);

    const isOnForge = call.kind !== "model" && !call.kind.startsWith("store");
    if (isOnForge && clock.now < world.limitedUntil)
      throw failure("The rate limit is spent.", world.limitedUntil - clock.now);
    if (!fault || fault === "freeze") return this.#take(call, effect);

    this.#suffer(fault, call);
    if (fault === "effect after time-out")
      clock.after(dice.between(500, 45_000), () => this.#takeUnheard(call, effect));
    else if (fault.endsWith("after effect")) this.#takeUnheard(call, effect);
    if (this.isDead) return NEVER;
    if (fault !== "rate limit") throw failure(`The call failed: ${fault}.`);
    world.limitedUntil = clock.now + dice.between(1_000, 30_000);
    throw failure("The rate limit is spent.", world.limitedUntil - clock.now);
  }

  #drawFault({ kind, name }: Call): Fault | undefined {
    const { dice, isStormy, settings } = this.#around.world;
    const scale = kind === "store write" && RARE_WRITE.test(name) ? 1.5 : ODDS[kind].fault;
    return isStormy && dice.chance(scale * settings.faultRate) ? dice.weighted(ODDS[kind].faults) : undefined;
  }

  #suffer(fault: Fault, call: Call): void {
    const { journal } = this.#around.world;
    journal.count(`fault: ${fault}`);
    journal.say(this.name, `!! ${fault}, at ${call.kind} ${describe(call)}`);
    this.isDead = fault.startsWith("crash");
    this.#around.onFault(fault);
  }

  #take<T>(call: Call, effect: () => T): T {
    const { journal } = this.#around.world;
    if (journal.trace && call.kind !== "store read") journal.say(this.name, `${call.kind} ${describe(call)}`);
    this.#around.onCall(call);
    return effect();
  }

  #takeUnheard(call: Call, effect: () => unknown): void {
    try {
      this.#take(call, effect);
    } catch (error) {
      // Nobody is left to hear a refusal.
      if (!(error instanceof ServiceError) && (error as Error).name !== "StaleWrite") throw error;
    }
  }
}

const describe = ({ name, item }: Call) => (item ? `#${item.number} ${name}` : name);
