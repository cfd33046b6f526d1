import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { groupOf, type Job, type Queue, type RepositoryName } from "../../../adapters/queue/port.ts";
import { StaleWrite, type Store } from "../../../adapters/store/port.ts";
import type { Plans } from "../../../app/handlers.ts";
import { brief } from "../../../domain/overview.ts";
import { keyOf, storedUnder } from "../../../engine/documents.ts";
import type { ItemRef } from "../../../engine/item-kinds.ts";
import type { Wiring } from "../../../engine/repo-context.ts";
import { repositoryRecord } from "../../../engine/repository-record.ts";
import type { Outcome, Scheduler } from "../../../engine/scheduler.ts";
import type { Mask } from "../../../text/secrets.ts";
import type { Telemetry } from "../telemetry.ts";
import {
  Due,
  itemKey,
  listPrefix,
  OVERDUE_AFTER,
  RepositoryHealth,
  repositoryKey,
  Trouble,
} from "./records.ts";
import { type Told, TRIES_AGAIN, troubleIn } from "./troubles.ts";

type Setting = {
  store: Store;
  queue: Pick<Queue, "add">;
  telemetry: Pick<Telemetry, "describe" | "fault">;
  mask: Mask;
  now(): Date;
  /** How long a sweep counts as recent. */
  freshMs: number;
};

/** Deliveries about more items than this, in so short a time, are a flood. */
const FLOOD = { items: 100, ms: 10_000 };

const itemOf = ({ subject }: Job): ItemRef | undefined => ("number" in subject ? subject : undefined);

/**
 * Notes in the store what is queued, and what became of it. An idle sweep costs one write. A note that fails
 * stops no work: the dashboard then misses a recent sweep, and says so.
 */
export class Journal {
  readonly #setting: Setting;
  /** The repositories that this process has swept. */
  readonly #swept = new Set<string>();
  /** By repository, the items that deliveries have named since the window began. */
  #window = { until: 0, items: new Map<string, Set<string>>() };

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  /** The queue's `add`. The item counts as due until a look that began after this has ended. */
  readonly add: Queue["add"] = async (job, options) => {
    const { store, queue, now } = this.#setting;
    const item = itemOf(job);
    if (item)
      await this.#quietly(async () => {
        const key = itemKey("due", job.repository, item);
        const put = (since: number, version?: number) =>
          store.put(key, { format: 1, ...item, since } satisfies Due, version);
        const stored = await store.get(key);
        const since = Due.safeParse(stored?.value).data?.since ?? now().getTime();
        await put(since, stored?.version).catch((error: unknown) => {
          if (!stored || !(error instanceof StaleWrite)) throw error;
          // An earlier look may have just removed the note.
          return put(now().getTime());
        });
      });
    await queue.add(job, options);
  };

  /**
   * The same for a delivery, which must be answered quickly. In a flood no note is written for each item: the
   * repository counts as not recently read instead, until its next sweep has found what changed.
   */
  readonly addDelivered = async (job: Job): Promise<void> => {
    const { queue, now } = this.#setting;
    const [item, at] = [itemOf(job), now().getTime()];
    if (!item) return this.add(job);
    if (at >= this.#window.until) this.#window = { until: at + FLOOD.ms, items: new Map() };
    const items = this.#window.items.get(groupOf(job)) ?? new Set();
    this.#window.items.set(groupOf(job), items);
    if (items.size <= FLOOD.items) {
      items.add(`${item.kind} ${item.number}`);
      if (items.size <= FLOOD.items) return this.add(job);
      await this.#quietly(() =>
        this.#change<RepositoryHealth>(repositoryKey(job.repository), RepositoryHealth, (known) =>
          known?.read ? { ...known, read: { ...known.read, freshUntil: at } } : known,
        ),
      );
    }
    await queue.add(job);
  };

  /** Has the scheduler do the job. */
  async run(job: Job, scheduler: Scheduler<Plans>): Promise<Outcome<Plans>> {
    const { store } = this.#setting;
    const item = itemOf(job);
    const due = item && (await this.#quietly(() => store.get(itemKey("due", job.repository, item))));
    const outcome = await scheduler.run(job);
    await this.#quietly(async () => {
      await this.#noteRepository(job, outcome, scheduler);
      const { result, look } = outcome;
      if (!item || result === "paused" || result === "rate-limited" || look?.result === "busy") return;
      await this.#noteItem(job.repository, item, outcome);
      if (due) await store.delete(due.key, due.version);
    });
    return outcome;
  }

  async #noteRepository(job: Job, { result, fault }: Outcome<Plans>, scheduler: Scheduler<Plans>) {
    const { telemetry, now, freshMs } = this.#setting;
    const { repository: name, subject } = job;
    const isStopped = result === "paused" || result === "rate-limited";
    // An item's failure is its own trouble, and only a sweep shows that a fault has passed.
    if (result === "failed" ? "number" in subject : result === "done" && !fault && subject.kind !== "sweep")
      return;
    const why = fault ? brief(await telemetry.describe(fault.error)) : "";
    if (result !== "done" || subject.kind !== "sweep") {
      const kind = isStopped ? result : result === "done" ? "policy" : "unread";
      // A job that only waits out a rate limit knows less of it than the one that met it.
      return this.#change<RepositoryHealth>(repositoryKey(name), RepositoryHealth, (known) =>
        !fault && known?.fault?.kind === kind ? known : { ...known, format: 1, name, fault: { kind, why } },
      );
    }
    const { wiring, setup } = await scheduler.open(name);
    const at = now().getTime();
    // A flood that goes on must mark the repository again.
    this.#window.items.delete(groupOf(job));
    const hasIssues = wiring.forge.issues !== undefined && setup.policy.issues.enabled;
    const { callsPerDay, dollarsPerDay } = setup.policy.budget;
    const caps = !fault && { caps: { callsPerDay, dollarsPerDay } };
    await this.#change<RepositoryHealth>(repositoryKey(name), RepositoryHealth, () => ({
      format: 1,
      name,
      read: { scope: keyOf(wiring.forge), at, freshUntil: at + freshMs, hasIssues, ...caps },
      ...(fault && { fault: { kind: "policy", why } }),
    }));
    await this.#requeue(name, wiring);
  }

  async #noteItem(repository: RepositoryName, item: ItemRef, outcome: Outcome<Plans>) {
    const { telemetry, mask, now } = this.#setting;
    const { result, look, fault } = outcome;
    let told: Told | undefined = look?.result === "settled" ? troubleIn(look) : undefined;
    if (result === "failed") {
      const why = await telemetry.describe(look?.result === "failed" ? look.error : fault?.error);
      told = { why: `Reeve could not look at it. ${why}`, lift: TRIES_AGAIN };
    }
    const trouble: Trouble | undefined = told && {
      format: 1,
      ...item,
      ...told,
      why: brief(await mask(told.why)),
      title: brief(look?.title ?? ""),
      at: now().getTime(),
    };
    await this.#change(itemKey("troubles", repository, item), Trouble, () => trouble);
  }

  /** Only a look clears a note, and its job may have died with a worker, or its item have left the listings. */
  async #requeue(repository: RepositoryName, wiring: Wiring): Promise<void> {
    const { store, queue, now } = this.#setting;
    const isFirst = !this.#swept.has(groupOf({ repository }));
    this.#swept.add(groupOf({ repository }));
    let open: Set<number> | undefined;
    /** Most closed issues get no last look. */
    const isClosed = async ({ kind, number, isShared }: Trouble) => {
      if (kind !== "issue" || !isShared) return false;
      open ??= new Set((await repositoryRecord(wiring).load()).value.issues);
      return !open.has(number);
    };
    const isOld = (time: number) => now().getTime() - time > OVERDUE_AFTER;
    for (const list of ["due", "troubles"] as const) {
      for await (const { key, value, version } of storedUnder(store, listPrefix(list, repository))) {
        const note = (list === "due" ? Due : Trouble).safeParse(value).data;
        if (!note) await store.delete(key, version);
        else if (isFirst || ("at" in note ? isOld(note.at) || (await isClosed(note)) : isOld(note.since)))
          await queue.add({ repository, subject: { kind: note.kind, number: note.number } });
      }
    }
  }

  /** Each note is written anew by the next look, so one that cannot be read is replaced. */
  async #change<T>(key: string, schema: z.ZodType<T>, change: (known: T | undefined) => T | undefined) {
    const { store } = this.#setting;
    for (;;) {
      const stored = await store.get(key);
      const value = change(schema.safeParse(stored?.value).data);
      try {
        if (value === undefined) await (stored && store.delete(key, stored.version));
        else if (!isDeepStrictEqual(value, stored?.value)) await store.put(key, value, stored?.version);
        return;
      } catch (error) {
        if (!(error instanceof StaleWrite)) throw error;
      }
    }
  }

  /** A lost race means that the item has been queued again, or that another has noted the same. */
  async #quietly<T>(note: () => Promise<T>): Promise<T | undefined> {
    try {
      return await note();
    } catch (error) {
      if (!(error instanceof StaleWrite))
        await this.#setting.telemetry.fault("The dashboard's notes could not be kept", error);
      return undefined;
    }
  }
}
