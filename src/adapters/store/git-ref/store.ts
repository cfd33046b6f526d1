import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { isRateLimit, ServiceError, UsageError } from "../../../domain/errors.ts";
import type { StateRef } from "../../../domain/state-ref.ts";
import { type Redo, StaleWrite, type Store } from "../port.ts";
import { Draft } from "./draft.ts";
import { parseStateKey } from "./key.ts";
import { type Owner, Seal, type State } from "./seal.ts";

/** A race is lost only to a write that won, so this many are lost only in a flood. */
const MAX_RACES = 20;
/** Failures after which the ref shows no other writer: an outage, a refusal, or a read that lags. */
const MAX_FAILURES = 3;
const PAUSE_MS = 250;
const REMEMBERED_WRITES = 200;
/** A proof costs ten requests, so the state remembers it for this many writes. */
const WRITES_PER_PROOF = 100;

/** What the store needs of an opened forge. */
export type RefHolder = { repository: Owner; stateRef?: StateRef | undefined };

/** `dryRun` keeps every change in memory, so that the repository is not written to. */
export type RefOptions = { dryRun?: boolean };

/** Reads the state once, in three requests. `key` is REEVE_STATE_KEY. The first flush creates the ref. */
export async function openGitRefStore(
  { repository, stateRef }: RefHolder,
  key: string | undefined,
  options: RefOptions = {},
): Promise<Store> {
  if (!stateRef) {
    throw new UsageError({
      place: "REEVE_STORE",
      problem:
        "state on a git ref needs GitHub, since no other forge's API can move a ref by compare-and-swap",
      cure: "Set it to a SQLite file or a PostgreSQL address.",
    });
  }
  const store = new GitRefStore(stateRef, new Seal(parseStateKey(key), repository), options);
  await store.catchUp();
  return store;
}

class GitRefStore implements Store {
  readonly description: string;
  readonly #ref: StateRef;
  readonly #seal: Seal;
  readonly #isDryRun: boolean;
  readonly #draft = new Draft();
  #base: Omit<State, "documents"> & { commit?: string } = { sequence: 0, writes: [] };
  #baseSize = 0;
  /** Writes on top of the base that got no clear answer, and how many changes each one holds. */
  readonly #inDoubt = new Map<string, number>();
  readonly #exchanges = new PQueue({ concurrency: 1 });

  constructor(ref: StateRef, seal: Seal, { dryRun = false }: RefOptions) {
    this.description = `git ref ${seal.place}${dryRun ? ", read only" : ""}`;
    this.#ref = ref;
    this.#seal = seal;
    this.#isDryRun = dryRun;
  }

  async get(key: string) {
    return this.#draft.get(key);
  }

  async list(prefix: string, page?: Parameters<Store["list"]>[1]) {
    return this.#draft.list(prefix, page);
  }

  async put(key: string, value: unknown, expected: number | undefined, redo?: Redo) {
    return this.#draft.write(key, JSON.stringify(value), expected, redo);
  }

  async delete(key: string, expected: number) {
    this.#draft.write(key, undefined, expected);
  }

  size(): number {
    if (this.#draft.unsaved === 0) return this.#baseSize;
    const { commit: _, ...state } = this.#base;
    return this.#seal.sizeOf({ ...state, documents: this.#draft.documents() });
  }

  flush(): Promise<void> {
    return this.#serially(() => (this.#hasUnsaved() ? this.#save() : this.#catchUp()));
  }

  catchUp(): Promise<void> {
    return this.#serially(() => this.#catchUp());
  }

  #serially(exchange: () => Promise<unknown>): Promise<void> {
    return this.#exchanges.add(async () => {
      await exchange();
      const [lost] = this.#draft.lost.splice(0);
      if (lost !== undefined) throw new StaleWrite(lost);
    });
  }

  async close(): Promise<void> {
    await this.#exchanges.onIdle();
    if (this.#hasUnsaved()) await this.flush();
  }

  #hasUnsaved(): boolean {
    return !this.#isDryRun && this.#draft.unsaved > 0;
  }

  async #save(): Promise<void> {
    for (let races = 0, failures = 0; this.#hasUnsaved(); ) {
      try {
        return await this.#write();
      } catch (error) {
        if (!(error instanceof ServiceError) || isRateLimit(error)) throw error;
        if (await this.#catchUp()) races++;
        else if (!error.transient && failures > 0) throw error;
        else await sleep(PAUSE_MS * ++failures);
        if (this.#hasUnsaved() && (races === MAX_RACES || failures === MAX_FAILURES)) throw error;
      }
    }
  }

  /** A server that took a stale write would lose another run's changes, and tell neither run. */
  async #prove(): Promise<void> {
    const { sequence, provenAt = -Infinity } = this.#base;
    if (sequence - provenAt < WRITES_PER_PROOF) return;
    await this.#ref.prove();
    this.#base.provenAt = sequence;
  }

  async #write(): Promise<void> {
    await this.#prove();
    const { provenAt } = this.#base;
    const [id, count] = [randomUUID(), this.#draft.unsaved];
    const sequence = this.#base.sequence + 1;
    const writes = [...this.#base.writes, id].slice(-REMEMBERED_WRITES);
    const text = this.#seal.close({ sequence, writes, provenAt, documents: this.#draft.documents() });
    this.#inDoubt.set(id, count);
    const commit = await this.#ref.swap(this.#base.commit, text);
    this.#base = { commit, sequence, writes, provenAt };
    this.#baseSize = text.length;
    this.#draft.saved(count);
    this.#inDoubt.clear();
  }

  /** Takes in what others have written. False: nothing. */
  async #catchUp(): Promise<boolean> {
    for (let reads = 1; reads <= MAX_FAILURES; reads++) {
      const commit = await this.#ref.tip();
      if (commit === this.#base.commit) return false;
      const text = commit === undefined ? undefined : ((await this.#ref.read(commit)) ?? "");
      const state = text === undefined ? undefined : this.#seal.open(text);
      if (state && this.#follows(state)) {
        this.#adopt(commit, state);
        this.#baseSize = text?.length ?? 0;
        return true;
      }
      // A read that lags looks like a rewind, and passes.
      await sleep(PAUSE_MS * reads);
    }
    throw new UsageError({
      place: this.#seal.place,
      problem: "it was deleted or put back to an older state while Reeve was running",
      cure: "Find out who moved it. Reeve goes on from what is there when it is next started.",
    });
  }

  #follows({ sequence, writes }: State): boolean {
    const last = this.#base.writes.at(-1);
    return last === undefined || writes.includes(last) || sequence >= this.#base.sequence + REMEMBERED_WRITES;
  }

  #adopt(commit: string | undefined, { documents, ...state }: State): void {
    for (const id of state.writes) this.#draft.saved(this.#inDoubt.get(id) ?? 0);
    this.#inDoubt.clear();
    this.#draft.rebase(documents);
    this.#base = { commit, ...state };
  }
}
