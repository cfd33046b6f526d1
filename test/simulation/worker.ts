import { keyOf } from "../../src/adapters/queue/port.ts";
import { StaleWrite } from "../../src/adapters/store/port.ts";
import { HANDLERS } from "../../src/app/handlers.ts";
import { messageOf, ServiceError } from "../../src/domain/errors.ts";
import { LeaseLost } from "../../src/engine/lease.ts";
import { RateLimits } from "../../src/engine/rate-limits.ts";
import type { Wiring } from "../../src/engine/repo-context.ts";
import { Scheduler } from "../../src/engine/scheduler.ts";
import type { Link } from "./link.ts";
import type { Job, Queue } from "./queue.ts";
import type { World } from "./world/world.ts";

const AFTER_FAILURE = 20_000;
const WHILE_BUSY = 4_000;
const repository = { site: "https://forge.example", owner: "acme", name: "widgets" };

/** One process. It does a job at a time as a replica would, or for `poll`, what is due as `reeve run --watch` would. */
export async function work(world: World, queue: Queue, link: Link, ports: Wiring): Promise<never> {
  const { journal, clock } = world;

  const wiring: Wiring = {
    ...ports,
    process: {
      id: () => ({ machine: link.name, pid: 1 }),
      hasEnded: () => false,
      repeat(ms, task) {
        let isOn = true;
        const beat = () => {
          if (!isOn || link.isDead) return;
          if (!link.isFrozen) task();
          clock.after(ms, beat);
        };
        clock.after(ms, beat);
        return () => {
          isOn = false;
        };
      },
    },
  };

  function failed(error: unknown): number {
    journal.say(link.name, `fails: ${messageOf(error)}`);
    const isForeseen = error instanceof ServiceError || error instanceof StaleWrite;
    journal.require(isForeseen, "no error but a service's", String((error as Error).stack));
    journal.require(!world.isCalm, "no error in the calm", messageOf(error));
    return (error as ServiceError).retryAfterMs ?? AFTER_FAILURE;
  }

  function skipped(error: Error): number {
    journal.say(link.name, `skips it: ${error.message}`);
    journal.count(error instanceof LeaseLost ? "a write stopped by a lost lease" : "an item skipped as busy");
    return WHILE_BUSY;
  }

  const schedulerWith = (isServer: boolean, add) =>
    new Scheduler({
      handlers: HANDLERS,
      queue: { add },
      limits: new RateLimits(wiring.now),
      isServer,
      wire: async () => wiring,
      onOpened() {},
      now: wiring.now,
    });
  const server = schedulerWith(true, async ({ subject }) => queue.add(`${subject.kind} ${subject.number}`));
  const waiting = new Map();
  const watcher = schedulerWith(false, async (job) => void waiting.set(keyOf(job), { job, at: 0 }));

  /** In how long the job is to be done again. */
  async function run(scheduler: typeof server, job): Promise<number | undefined> {
    const { result, look, fault, againInMs } = await scheduler.run(job);
    if (look?.result === "failed") return failed(look.error);
    if (look?.result === "busy") return skipped(look.error);
    return fault && result !== "done" ? failed(fault.error) : againInMs;
  }

  async function poll(): Promise<number | undefined> {
    if (!wiring.isWatching) await (await watcher.open(repository)).reload();
    const againIn = await run(watcher, { repository, subject: { kind: "sweep" } });
    for (const [key, { job, at }] of [...waiting]) {
      if (at > clock.now) continue;
      waiting.delete(key);
      const delay = await run(watcher, job);
      if (delay !== undefined && !waiting.has(key)) waiting.set(key, { job, at: clock.now + delay });
    }
    return againIn;
  }

  for (;;) {
    const job: Job = await queue.take(link);
    journal.say(link.name, `takes ${job}`);
    const [kind, number] = job.split(" ");
    const subject = number ? { kind, number: Number(number) } : { kind };
    queue.finish(link, await (kind === "poll" ? poll().catch(failed) : run(server, { repository, subject })));
  }
}
