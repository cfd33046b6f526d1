import { groupOf, type Job, keyOf, type Queue, type RepositoryName } from "../adapters/queue/port.ts";
import { isRateLimit, messageOf, UsageError } from "../domain/errors.ts";
import {
  AFTER_FAILURE,
  DAY,
  delayAfter,
  HOUR,
  MINUTE,
  SECOND,
  WHILE_BUSY,
  WHILE_PUT_OFF,
} from "./backoff.ts";
import { type ItemHandler, lookAt, type Report } from "./handler.ts";
import { ITEM_KINDS, type ItemKind, type ItemRef } from "./item-kinds.ts";
import type { RateLimits } from "./rate-limits.ts";
import { Paused, type RepoContext, type Wiring } from "./repo-context.ts";
import { RepoState } from "./repo-state.ts";

const WHILE_PAUSED = 15 * MINUTE;
/** Longer than any retry's delay. A job that has not come back by then was finished by another replica. */
const RETRIES_KEPT = HOUR;

export type AnyPlans = Record<ItemKind, { lookAgainAt: Date }>;
export type Handlers<Plans extends AnyPlans> = { [Kind in ItemKind]: ItemHandler<Plans[Kind]> } & {
  /** The items that wait for the checks on that commit. The pull request `queued` may be one. */
  itemsAt(repo: RepoContext, commit: string, queued?: number): Promise<ItemRef[]>;
};
export type LookOf<Plans extends AnyPlans, Kinds extends ItemKind = ItemKind> = {
  [Kind in Kinds]: { kind: Kind } & Report<Plans[Kind]>;
}[Kinds];

export type JobResult = "done" | "failed" | "rate-limited" | "paused" | "dropped";
export type Outcome<Plans extends AnyPlans> = {
  result: JobResult;
  /** When the job is to be done again. */
  againInMs?: number;
  isRetry?: boolean;
  look?: LookOf<Plans>;
  /** What holds up the whole repository. Each of its jobs meets it, and it is new only to the first. */
  fault?: { error: unknown; isNew: boolean };
};

type Setting<Plans extends AnyPlans> = {
  handlers: Handlers<Plans>;
  queue: Pick<Queue, "add">;
  limits: RateLimits;
  /** A server's job may come of an event or of another replica's sweep, so it trusts no earlier listing. */
  isServer: boolean;
  wire(repository: RepositoryName): Promise<Wiring>;
  onOpened(repo: RepoContext, repository: RepositoryName): void;
  now(): Date;
};

/** Does a job for any host, queues the jobs that follow from it, and says when it is to be done again. */
export class Scheduler<Plans extends AnyPlans> {
  readonly #setting: Setting<Plans>;
  readonly #states = new Map<string, RepoState>();
  /** How often in a row each job has had to be tried again. */
  readonly #retries = new Map<string, { count: number; at: number }>();

  constructor(setting: Setting<Plans>) {
    this.#setting = setting;
  }

  /** Never rejects. */
  async run(job: Job): Promise<Outcome<Plans>> {
    const wait = this.#setting.limits.waitMs(job.repository);
    const outcome: Outcome<Plans> =
      wait > 0
        ? { result: "rate-limited", againInMs: wait }
        : await this.#attempt(job).catch((error: unknown) => this.#afterFault(job, error));
    if (!outcome.isRetry) this.#retries.delete(keyOf(job));
    if (outcome.againInMs !== undefined)
      outcome.againInMs = Math.min(Math.max(outcome.againInMs, SECOND), DAY);
    return outcome;
  }

  async open(repository: RepositoryName): Promise<RepoContext> {
    const { wire, onOpened, now, isServer } = this.#setting;
    const state = this.#stateOf(repository);
    if (state.repo && (!isServer || now().getTime() < state.trustedUntil)) return state.repo;
    return state.open(
      () => wire(repository),
      (repo) => onOpened(repo, repository),
    );
  }

  /** For a repository that may have been renamed or replaced, or have a new default branch. */
  reopen(repository: RepositoryName): void {
    this.#stateOf(repository).trustedUntil = 0;
  }

  /** Frees what is held for the other repositories. */
  keepOnly(repositories: RepositoryName[]): void {
    const kept = new Set(repositories.map((repository) => groupOf({ repository })));
    for (const id of this.#states.keys()) if (!kept.has(id)) this.#states.delete(id);
    const oldest = this.#setting.now().getTime() - RETRIES_KEPT;
    for (const [key, { at }] of this.#retries) if (at < oldest) this.#retries.delete(key);
  }

  #stateOf(repository: RepositoryName): RepoState {
    const state = this.#states.get(groupOf({ repository })) ?? new RepoState();
    this.#states.set(groupOf({ repository }), state);
    return state;
  }

  async #attempt(job: Job): Promise<Outcome<Plans>> {
    const { repository, subject } = job;
    const { handlers, queue, isServer } = this.#setting;
    const state = this.#stateOf(repository);
    const known = state.repo;
    const repo = await this.open(repository);
    const isLongLived = isServer || repo.wiring.isWatching;
    // The sweep that listed an item has just read the policy.
    if (repo === known && isLongLived && !state.listed.has(keyOf(job))) {
      if (subject.kind === "sweep") await repo.wiring.store.flush?.();
      await repo.reload();
    }
    let outcome: Outcome<Plans> = { result: "done" };
    if (subject.kind === "sweep") {
      await this.#sweep(repo, repository);
      if (!repo.setup.fault) state.lastFault = undefined;
    } else if (subject.kind === "commit") {
      for (const item of await handlers.itemsAt(repo, subject.commit, subject.queued))
        await queue.add({ repository, subject: item });
    } else {
      outcome = await this.#look(repo, job, subject.kind, subject.number);
    }
    return repo.setup.fault ? { ...outcome, fault: faultOf(state, repo.setup.fault) } : outcome;
  }

  /** Queues the items that have changed. One kind's listing that fails does not hold up the others. */
  async #sweep(repo: RepoContext, repository: RepositoryName): Promise<void> {
    const { handlers, queue, isServer, now } = this.#setting;
    const state = this.#stateOf(repository);
    if (!repo.wiring.dryRun) await repo.refuseIfPaused();
    const faults: unknown[] = [];
    for (const kind of ITEM_KINDS) {
      try {
        await state.sweep(kind, await handlers[kind].candidates(repo), now().getTime(), async (candidate) => {
          const job = { repository, subject: { kind, number: candidate.number } };
          if (!isServer) state.listed.set(keyOf(job), candidate);
          // A record that cannot be read is for the item's own job to report.
          else if (await candidate.isLeftAlone?.().catch(() => false)) return;
          await queue.add(job);
        });
      } catch (error) {
        if (isRateLimit(error)) throw error;
        faults.push(error);
      }
    }
    if (faults.length > 0) throw faults[0];
  }

  async #look<Kind extends ItemKind>(repo: RepoContext, job: Job, kind: Kind, number: number) {
    const { handlers, queue, now } = this.#setting;
    const items: { [One in ItemKind]: ItemHandler<Plans[One]> } = handlers;
    const handler = items[kind];
    const { listed } = this.#stateOf(job.repository);
    const wake = (subject: ItemRef) => queue.add({ ...job, subject });
    const candidate = listed.get(keyOf(job)) ?? (await handler.candidate(repo, number, wake));
    listed.delete(keyOf(job));
    if (!candidate) return { result: "done" } as const;
    const report = await lookAt(handler, repo, candidate);
    const done = { result: "done", look: { kind, ...report } as LookOf<Plans> } as const;
    if (report.result === "failed")
      return { ...done, result: "failed" as const, ...this.#retry(job, AFTER_FAILURE) };
    if (report.result === "busy") return { ...done, ...this.#retry(job, WHILE_BUSY) };
    if (report.result === "left-alone") return done;
    for (const subject of handler.followUps?.(repo, report, number) ?? [])
      await queue.add({ ...job, subject });
    if (handler.hasEnded?.(report.plan)) return done;
    if (report.isPutOff) return { ...done, ...this.#retry(job, WHILE_PUT_OFF) };
    return { ...done, againInMs: report.plan.lookAgainAt.getTime() - now().getTime() };
  }

  #afterFault(job: Job, error: unknown): Outcome<Plans> {
    const { limits } = this.#setting;
    const state = this.#stateOf(job.repository);
    const fault = faultOf(state, error);
    // It may be long before the next job runs, and that one must read the policy again.
    state.listed.clear();
    if (error instanceof Paused) {
      state.forgetSweeps();
      return { result: "paused", fault, againInMs: WHILE_PAUSED };
    }
    if (isRateLimit(error)) {
      limits.note(job.repository, error);
      return { result: "rate-limited", fault, againInMs: limits.waitMs(job.repository) };
    }
    // Waiting mends an outage, but not a wrong name or a missing token. Those are tried again by the sweep.
    if (error instanceof UsageError && !state.repo) return { result: "dropped", fault };
    return { result: "failed", fault, ...this.#retry(job, AFTER_FAILURE) };
  }

  #retry(job: Job, delays: typeof AFTER_FAILURE) {
    const count = (this.#retries.get(keyOf(job))?.count ?? 0) + 1;
    this.#retries.set(keyOf(job), { count, at: this.#setting.now().getTime() });
    return { againInMs: delayAfter(count, delays), isRetry: true };
  }
}

function faultOf(state: RepoState, error: unknown) {
  const isNew = messageOf(error) !== state.lastFault;
  state.lastFault = messageOf(error);
  return { error, isNew };
}
