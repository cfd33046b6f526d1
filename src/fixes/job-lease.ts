import { randomUUID } from "node:crypto";
import { abilityOf } from "../adapters/forge/port.ts";
import type { Model, ModelReply, ModelRequest } from "../adapters/model/port.ts";
import type { Sandbox } from "../adapters/sandbox/port.ts";
import { bounded, countedDollars } from "../budget/estimate.ts";
import { addUsage, NO_USAGE } from "../domain/review.ts";
import { MINUTE, SECOND } from "../engine/backoff.ts";
import { unlessGone } from "../engine/handler.ts";
import { Paused, type RepoContext } from "../engine/repo-context.ts";
import { whyDropped } from "./on-pull/observe.ts";
import { isCalledOff } from "./orders.ts";
import { type FixRecord, type Job, recordOfJob, withJob } from "./record.ts";
import { CALLED_OFF } from "./wording.ts";

/** Longer than one call to the model. */
const LASTS = 20 * MINUTE;
/** Each costs the forge a few requests. */
const BETWEEN_CHECK_INS = MINUTE;

/**
 * One run's right to have the agent work on a job, so that no other run pays for the same patch.
 * It is kept in the job's `claim` field, since not every store has leases of its own.
 */
export class JobLease {
  readonly #id = randomUUID();
  readonly #repo: RepoContext;
  readonly #job: Job;
  #checkedInAt: number;
  /** Why the agent was stopped, if it was. */
  interruption: Error | undefined;

  private constructor(repo: RepoContext, job: Job) {
    this.#repo = repo;
    this.#job = job;
    this.#checkedInAt = repo.wiring.now().getTime();
  }

  /** Counts a start, so that a run which dies at it each time still comes to an end. Undefined: another was quicker. */
  static async take(repo: RepoContext, job: Job): Promise<JobLease | undefined> {
    const lease = new JobLease(repo, job);
    await lease.#document.amend(
      withJob(job, ({ starts, revisions, pending, claim: rival }) =>
        starts === job.starts && revisions === job.revisions && !pending && rival?.id === job.claim?.id
          ? { starts: starts + 1, claim: lease.#lasting(0) }
          : {},
      ),
    );
    await repo.wiring.store.flush?.();
    return lease.isHeldIn((await lease.#document.load()).value) ? lease : undefined;
  }

  isHeldIn({ job }: FixRecord): boolean {
    return job?.claim?.id === this.#id;
  }

  /** `isCounted` is false for a start that says nothing of whether the agent can finish. */
  release(isCounted: boolean) {
    return withJob(this.#job, ({ claim, starts }) =>
      claim?.id === this.#id ? { claim: undefined, starts: isCounted ? starts : starts - 1 } : {},
    );
  }

  /** Asks nothing more once the job is another run's, has been called off, or is paused. */
  guarding(model: Model): Model {
    const ask = async (request: ModelRequest): Promise<ModelReply> => {
      this.interruption ??= await this.#checkIn();
      if (!this.interruption) return model.ask(request);
      const { message } = this.interruption;
      return { usage: NO_USAGE, failure: { kind: "unavailable", message, transient: true } };
    };
    return { ...model, ask };
  }

  /** Each call is charged to the job at once, so that a crash does not renew its budget. */
  charging(model: Model): Model {
    const ask = async (request: ModelRequest): Promise<ModelReply> => {
      const reply = await model.ask(request);
      const charge = withJob(this.#job, ({ dollars }) => ({
        dollars: dollars + countedDollars(bounded(request, model), reply),
      }));
      // The answer is paid for. If the store stays down, the day's budget stops the next call.
      await this.#document
        .amend((record) => ({ ...charge(record), usage: addUsage(record.usage, reply.usage) }))
        .catch(() => undefined);
      return reply;
    };
    return { ...model, ask };
  }

  /** The operator may allow the tests longer than a lease lasts. */
  outlasting(sandbox: Sandbox): Sandbox {
    return {
      ...sandbox,
      test: async (unpack, edits) => {
        await this.#renew(sandbox.timeoutSeconds * SECOND)
          .then(() => this.#repo.wiring.store.flush?.())
          .catch(() => undefined);
        return sandbox.test(unpack, edits);
      },
    };
  }

  get #document() {
    return recordOfJob(this.#repo.wiring, this.#job);
  }

  #lasting(extraMs: number) {
    const until = new Date(this.#repo.wiring.now().getTime() + LASTS + extraMs);
    return { id: this.#id, until: until.toISOString() };
  }

  #renew(extraMs: number) {
    return this.#document.amend(
      withJob(this.#job, ({ claim }) => (claim?.id === this.#id ? { claim: this.#lasting(extraMs) } : {})),
    );
  }

  /** An outage here throws no paid work away: all of this is asked again before a push. */
  async #checkIn(): Promise<Error | undefined> {
    const { store, now } = this.#repo.wiring;
    try {
      if (!this.isHeldIn((await this.#renew(0)).value)) return new Error("Another run has taken it over.");
      if (now().getTime() - this.#checkedInAt < BETWEEN_CHECK_INS) return undefined;
      this.#checkedInAt = now().getTime();
      await store.flush?.();
      await this.#repo.refuseIfPaused();
      const why = await whyStopped(this.#repo, this.#job);
      return why === undefined ? undefined : new Error(why);
    } catch (error) {
      return error instanceof Paused ? error : undefined;
    }
  }
}

async function whyStopped(repo: RepoContext, job: Job): Promise<string | undefined> {
  if (job.onPull) return whyDropped(repo, job);
  const snapshot = await abilityOf(repo.wiring.forge, "issues").snapshot(job.issue.number).catch(unlessGone);
  if (!snapshot) return "The issue is gone, or has become confidential.";
  return (await isCalledOff(repo, snapshot, job.order)) ? CALLED_OFF : undefined;
}
