import type { Address } from "../../adapters/forge/address.ts";
import { type Handler, type Job, keyOf, type Queue } from "../../adapters/queue/port.ts";
import { followUps } from "../../app/follow-ups.ts";
import { type Look, lookAt, pullsAt } from "../../app/look.ts";
import { isRateLimit, UsageError } from "../../domain/errors.ts";
import { DAY, MINUTE, SECOND } from "../../engine/backoff.ts";
import { LEASE_LASTS } from "../../engine/lease.ts";
import { Paused, type RepoContext, type Wiring } from "../../engine/repo-context.ts";
import { Desk } from "./desk.ts";
import type { Quotas } from "./quota.ts";
import { Retries } from "./retries.ts";
import { idOf, type Roster } from "./roster.ts";
import { Sweep } from "./sweep.ts";
import type { JobResult, Telemetry } from "./telemetry.ts";

const AFTER_FAILURE = { first: 20 * SECOND, longest: 15 * MINUTE };
/** Another merge's turn is over in about a second. */
const AFTER_LOST_TURN = { first: SECOND, longest: MINUTE };
const WHILE_BUSY = { first: SECOND, longest: LEASE_LASTS };
const WHILE_PAUSED = 15 * MINUTE;

type Setting = {
  wire(address: Address): Promise<Wiring>;
  queue: Queue;
  roster: Roster;
  quotas: Quotas;
  telemetry: Telemetry;
  now(): Date;
};

type Ending = { result: JobResult; againInMs?: number; isRetry?: boolean };

/** Does jobs, and says when each is to be done again. */
export class Worker {
  readonly #setting: Setting;
  readonly #desks = new Map<string, Desk>();
  readonly #retries = new Retries();

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  readonly handle: Handler = async (job) => {
    const end = this.#setting.telemetry.startJob(job);
    const { result, againInMs, isRetry } = await this.#attempt(job);
    if (!isRetry) this.#retries.clear(keyOf(job));
    end(result);
    return againInMs === undefined ? undefined : { againInMs: Math.min(Math.max(againInMs, SECOND), DAY) };
  };

  /** Frees what is held for the other repositories. */
  keepOnly(addresses: Address[]): void {
    const kept = new Set(addresses.map(idOf));
    for (const id of this.#desks.keys()) if (!kept.has(id)) this.#desks.delete(id);
    this.#retries.forgetOld(this.#setting.now());
  }

  /** For a repository that may have been renamed or replaced, or have a new default branch. */
  doubt(address: Address): void {
    this.#desks.get(idOf(address))?.doubt();
  }

  async #attempt(job: Job): Promise<Ending> {
    const { roster, quotas } = this.#setting;
    const address = roster.admit(job.repository);
    if (!address) return { result: "dropped" };
    const wait = quotas.waitMs(address);
    if (wait > 0) return { result: "rate-limited", againInMs: wait };
    const desk = this.#desks.get(idOf(address)) ?? this.#newDesk(address);
    this.#desks.set(idOf(address), desk);
    try {
      return await this.#do(job, desk, await desk.repo());
    } catch (error) {
      await this.#tellOnce(job, desk, error);
      return this.#afterFault(job, desk, address, error);
    }
  }

  #newDesk(address: Address): Desk {
    const { wire, roster, telemetry, now } = this.#setting;
    const onOpened = ({ setup }: RepoContext) => {
      roster.adopt(address);
      telemetry.log.info(
        { repository: `${address.owner}/${address.name}`, mode: setup.policy.mode },
        "Opened",
      );
    };
    return new Desk({ wire: () => wire(address), onOpened, now });
  }

  async #do(job: Job, desk: Desk, repo: RepoContext): Promise<Ending> {
    const { repository, subject } = job;
    const add = (other: Job["subject"]) => this.#setting.queue.add({ repository, subject: other });
    const addPulls = async (numbers: number[]) => {
      for (const number of numbers) await add({ kind: "pull", number });
    };
    if (subject.kind === "commit") {
      await addPulls(await pullsAt(repo, subject.commit, subject.queued));
    } else if (subject.kind === "sweep") {
      await desk.sweep.run(repo, add);
      if (repo.setup.fault) await this.#tellOnce(job, desk, repo.setup.fault);
      else desk.lastFault = undefined;
    } else {
      const look = await lookAt(repo, subject, { handOver: addPulls });
      for (const item of look ? followUps(repo, look) : []) await add(item);
      return this.#afterLook(job, look);
    }
    return { result: "done" };
  }

  async #afterLook(job: Job, look: Look | undefined): Promise<Ending> {
    const { telemetry, now } = this.#setting;
    if (look?.result === "failed") {
      await telemetry.fault("A look failed", look.error, fieldsOf(job));
      return this.#backOff(job);
    }
    if (look?.result === "busy") return this.#backOff(job, "done", WHILE_BUSY);
    if (look?.result !== "settled") return { result: "done" };
    for (const entry of look.done) await telemetry.acted(entry, fieldsOf(job));
    if (look.kind === "pull" && look.plan.pull.state !== "open") return { result: "done" };
    if (look.isPutOff) return this.#backOff(job, "done", AFTER_LOST_TURN);
    return { result: "done", againInMs: look.plan.lookAgainAt.getTime() - now().getTime() };
  }

  #afterFault(job: Job, desk: Desk, address: Address, error: unknown): Ending {
    const { quotas } = this.#setting;
    if (error instanceof Paused) {
      // The first sweep after the pause takes up everything.
      desk.sweep = new Sweep();
      return { result: "paused", againInMs: WHILE_PAUSED };
    }
    if (isRateLimit(error)) {
      quotas.note(address, error);
      return { result: "rate-limited", againInMs: quotas.waitMs(address) };
    }
    // Waiting mends an outage, but not a wrong name or a missing token. Those are tried again by the sweep.
    if (!(error instanceof UsageError) || desk.isOpen) return this.#backOff(job);
    desk.sweep = new Sweep();
    return { result: "dropped" };
  }

  #backOff(job: Job, result: JobResult = "failed", delays = AFTER_FAILURE): Ending {
    const againInMs = this.#retries.nextDelayMs(keyOf(job), delays, this.#setting.now());
    return { result, againInMs, isRetry: true };
  }

  /** A fault of the whole repository would otherwise be logged by each of its jobs. */
  async #tellOnce(job: Job, desk: Desk, error: unknown): Promise<void> {
    const { telemetry } = this.#setting;
    const fault = await telemetry.describe(error);
    if (fault !== desk.lastFault) telemetry.log.warn({ ...fieldsOf(job), fault }, "Held up");
    desk.lastFault = fault;
  }
}

function fieldsOf({ repository: { owner, name }, subject }: Job) {
  return { repository: `${owner}/${name}`, ...subject };
}
