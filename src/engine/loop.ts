import { isDeepStrictEqual } from "node:util";
import { StaleWrite, type Store } from "../adapters/store/port.ts";
import { isRateLimit, messageOf, ServiceError } from "../domain/errors.ts";
import { MINUTE } from "./backoff.ts";
import type { Document, Loaded } from "./documents.ts";
import { type ConfirmLease, withLease } from "./lease.ts";
import { type LogEntry, logged } from "./log.ts";
import type { RepoContext } from "./repo-context.ts";

/** Far more than one item needs. Only changes that never pause can use them up. */
const MAX_ROUNDS = 40;
/** A run that was frozen, or waited out a rate limit, must not end an item on what it saw before. */
const LAST_LOOK_LASTS = MINUTE;

type Logged = { format: number; log: LogEntry[] };
export type Note = Omit<LogEntry, "at">;

/** What carrying out an effect adds to the item's record and to its log. */
export type Result<Record> = {
  update: (record: Record) => Record;
  notes: Note[];
  /** Were it lost, nothing more would be approved, so it can wait for the store's next flush. */
  canWait?: boolean;
  /** The kind of an effect that was sent earlier, and that the forge has now carried out. */
  completes?: string;
};

export type Written<Record> = Pick<Note, "outcome" | "detail"> & Partial<Pick<Result<Record>, "update">>;

/** An effect, ready to be carried out. A step is work for the record; a write goes to the forge. */
export type Task<Record> = {
  /** Keeps in the record what later decisions must know of each of its entries. The log itself is only ever shown. */
  remember?(record: Record, entry: LogEntry): Record;
} & (
  | {
      kind: "step";
      isSlow: boolean;
      /** Set if it asks the model. `again`: an earlier run may have paid for the same, and failed to save it. */
      pays?: "first" | "again" | undefined;
      /** What it notes for show. Two runs that see different things must not correct each other for ever. */
      overview?: object | undefined;
      run(): Promise<Result<Record>>;
    }
  | {
      kind: "write";
      /** The kind of the effect that it carries out. */
      effect: string;
      /** What it writes to. A later write to the same slot supersedes it. */
      slot: string;
      note: Omit<Note, "outcome">;
      isAllowed: boolean;
      /** A `final` write ends the item. It goes out only on facts read just before, and if no `needed` one failed. */
      weight: "final" | "needed" | "optional";
      /** It has something more to store first, so it calls `confirm` itself, just before it sends. */
      confirmsItself?: boolean;
      run(confirm: () => Promise<void>): Promise<Written<Record>>;
    }
);

/** Thrown by a write, before it sends anything, if what it was decided from may no longer hold. */
class Overtaken extends Error {}

/** Flushes a store that holds writes back, which may bring news of the item. */
async function isUnchangedBySaving<Record extends Logged>(
  store: Store,
  document: Document<Record>,
): Promise<boolean> {
  if (!store.flush) return true;
  const record = async () => ({ ...(await document.load()).value, log: [] });
  const decidedFrom = await record();
  await store.flush();
  return isDeepStrictEqual(await record(), decidedFrom);
}

function withEntry<Record extends Logged>(
  { remember }: Task<Record>,
  record: Record,
  entry: LogEntry,
): Record {
  return { ...(remember?.(record, entry) ?? record), log: logged(record.log, entry) };
}

/** One kind of item, as the loop sees it. */
export interface Item<Record extends Logged, Snapshot, Plan> {
  readonly document: Document<Record>;
  /** `isLast`: a merge or a close will be decided from it, so nothing that was read earlier may be reused. */
  snapshot(isLast?: boolean): Promise<Snapshot>;
  /** Gathers the remaining facts, and decides. */
  plan(snapshot: Snapshot, record: Record): Promise<{ plan: Plan; tasks: Task<Record>[] }>;
}

export type Settled<Plan> = {
  plan: Plan;
  /** What this visit did, or would have sent. */
  done: LogEntry[];
  /** The kinds of the effects that the forge has carried out. */
  sent: ReadonlySet<string>;
  /** A merge or a close is still due, and was turned down only for now. */
  isPutOff: boolean;
};

/** Observes, decides and applies the first effect, again and again until none is left. */
export class Visit<Record extends Logged, Snapshot, Plan> {
  readonly #repo: RepoContext;
  readonly #item: Item<Record, Snapshot, Plan>;
  readonly #done: LogEntry[] = [];
  readonly #sent = new Set<string>();
  /** The last write to each slot. It counts as done even if it was held back, or is slow to read back. */
  readonly #handled = new Map<string, string>();
  #snapshot: Snapshot | undefined;
  /** The record as this visit last read or wrote it, unless another run came in between. */
  #own: Loaded<Record> | undefined;
  /** The record as the last round left it in the store. */
  #justSaved: Loaded<Record> | undefined;
  #overview: object | undefined;
  #lookedAt = 0;
  #isFresh = false;
  #hasFailedWrite = false;
  #failedSave: unknown;
  #confirmLease: ConfirmLease = async () => {};

  constructor(repo: RepoContext, item: Item<Record, Snapshot, Plan>) {
    this.#repo = repo;
    this.#item = item;
  }

  /** Rejects with Busy if another run holds the item, or takes it over. */
  settle(): Promise<Settled<Plan>> {
    return withLease(this.#repo.wiring, this.#item.document.key, (confirmLease) => {
      this.#confirmLease = confirmLease;
      return this.#settle();
    });
  }

  async #settle(): Promise<Settled<Plan>> {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const loaded = this.#justSaved ?? (await this.#item.document.load());
      this.#justSaved = undefined;
      // A run that wrote meanwhile may have seen later things than the snapshot shows.
      if (this.#snapshot && loaded.version !== this.#own?.version) this.#lookAgain();
      this.#own = loaded;
      this.#snapshot ??= await this.#look();
      const { plan, tasks } = await this.#item.plan(this.#snapshot, loaded.value);
      const task = tasks.find((one) => this.#isOpen(one));
      if (!task && this.#failedSave) throw this.#failedSave;
      if (!task)
        return {
          plan,
          done: this.#done,
          sent: this.#sent,
          isPutOff: tasks.some((one) => this.#isPutOff(one)),
        };
      await this.#apply(task, loaded);
    }
    throw new ServiceError({ message: "It keeps changing. The next pass looks again.", transient: true });
  }

  async #look(): Promise<Snapshot> {
    const snapshot = await this.#item.snapshot(this.#isFresh);
    this.#lookedAt = this.#repo.wiring.now().getTime();
    return snapshot;
  }

  #isOpen(task: Task<Record>): boolean {
    if (task.kind === "step") return !task.overview || !isDeepStrictEqual(task.overview, this.#overview);
    return (
      this.#handled.get(task.slot) !== task.note.key && !(task.weight === "final" && this.#hasFailedWrite)
    );
  }

  #isPutOff(task: Task<Record>): boolean {
    if (task.kind !== "write" || task.weight !== "final") return false;
    return this.#done.some(({ key, outcome }) => key === task.note.key && outcome === "refused");
  }

  async #apply(task: Task<Record>, loaded: Loaded<Record>): Promise<void> {
    if (task.kind === "step") {
      // Nothing more is paid for that could not be counted either.
      if (task.isSlow && this.#failedSave) throw this.#failedSave;
      if (!(await this.#mayPay(task))) return;
      await this.#confirmLease();
      this.#overview = task.overview ?? this.#overview;
      const result = await task.run();
      if (result.completes) this.#sent.add(result.completes);
      await this.#record(task, result);
      if (result.notes.some(({ usage }) => usage?.calls)) await this.#keepPaid(result);
      if (task.isSlow) this.#lookAgain();
    } else if (!task.isAllowed || this.#repo.wiring.dryRun) {
      this.#handled.set(task.slot, task.note.key);
      await this.#record(task, {
        update: (record) => record,
        notes: [{ ...task.note, outcome: "not-sent" }],
      });
    } else if (task.weight === "final" && !this.#isFresh) {
      await this.#repo.refresh();
      this.#lookAgain();
      this.#isFresh = true;
    } else {
      await this.#repo.refuseIfPaused();
      await this.#confirmLease();
      if (await this.#declare(task, loaded))
        await this.#send(task).catch((error) => this.#reopen(task, error));
      this.#lookAgain();
    }
  }

  /**
   * Where the state cannot be saved, each run would pay for the same call and no budget would count it. A save
   * costs requests, so it is tried first only where that may be so. False: it brought news of the item.
   */
  async #mayPay({ pays }: Task<Record> & { kind: "step" }): Promise<boolean> {
    const isInDoubt = pays === "again" || (pays && this.#done.some(({ outcome }) => outcome === "failed"));
    return !isInDoubt || isUnchangedBySaving(this.#repo.wiring.store, this.#item.document);
  }

  /** What has been paid for should outlast this run, and must meet a rival's objection before it is acted on. */
  async #keepPaid({ canWait }: Result<Record>): Promise<void> {
    const { store } = this.#repo.wiring;
    if (canWait) return store.catchUp?.();
    await store.flush?.().catch((error: unknown) => {
      if (isRateLimit(error)) throw error;
      // The visit fails only at its end. An objection that is published keeps the next run from asking again.
      this.#failedSave = error;
    });
  }

  /** A write that found the record changed at the last moment was not sent, and is decided again. */
  #reopen({ slot }: { slot: string }, error: unknown): void {
    if (!(error instanceof Overtaken)) throw error;
    this.#handled.delete(slot);
  }

  #lookAgain(): void {
    this.#snapshot = undefined;
    this.#isFresh = false;
  }

  /** Stores the intent on top of the record that the decision was made from. False: another run moved first. */
  async #declare(task: Task<Record> & { kind: "write" }, loaded: Loaded<Record>): Promise<boolean> {
    const { document } = this.#item;
    const declared = withEntry(task, loaded.value, this.#dated({ ...task.note, outcome: "begun" }));
    try {
      this.#own = document.asStored(await document.save(loaded, declared));
      return true;
    } catch (error) {
      if (error instanceof StaleWrite) return false;
      throw error;
    }
  }

  async #confirmFinal(): Promise<void> {
    const { store, now } = this.#repo.wiring;
    if (!(await isUnchangedBySaving(store, this.#item.document))) throw new Overtaken();
    await this.#confirmLease();
    if (now().getTime() - this.#lookedAt > LAST_LOOK_LASTS) throw new Overtaken();
  }

  async #send(task: Task<Record> & { kind: "write" }): Promise<void> {
    const confirm = () => this.#confirmFinal();
    // Storing the intent can take any time, so the lease is confirmed once more.
    if (!task.confirmsItself) await (task.weight === "final" ? confirm() : this.#confirmLease());
    this.#handled.set(task.slot, task.note.key);
    const { update = (record) => record, ...ending } = await task
      .run(confirm)
      .catch(async (error: unknown) => {
        // A lasting fault, such as a missing permission, should not keep the other writes from going out.
        if (!(error instanceof ServiceError) || error.transient) throw error;
        this.#hasFailedWrite ||= task.weight === "needed";
        const failed: Written<Record> = {
          outcome: "failed",
          detail: await this.#repo.wiring.mask(messageOf(error)),
        };
        return failed;
      });
    if (ending.outcome === "done") this.#sent.add(task.effect);
    await this.#record(task, { update, notes: [{ ...task.note, ...ending }] });
  }

  async #record(task: Task<Record>, { update, notes }: Result<Record>): Promise<void> {
    const entries = notes.map((note) => this.#dated(note));
    let isAlone = false;
    const { document } = this.#item;
    const saved = await document.amend((record) => {
      isAlone = isDeepStrictEqual(record, this.#own?.value);
      return entries.reduce((changed, entry) => withEntry(task, changed, entry), update(record));
    }, this.#own);
    this.#own = isAlone ? saved : undefined;
    // A store that holds writes back can take in a rival's before the next round, and costs nothing to read.
    if (!this.#repo.wiring.store.flush) this.#justSaved = document.asStored(saved);
    for (const entry of entries) this.#done.push(entry);
  }

  #dated(note: Note): LogEntry {
    return { at: this.#repo.wiring.now().toISOString(), ...note };
  }
}
