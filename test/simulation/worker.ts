import { StaleWrite } from "../../src/adapters/store/port.ts";
import { type ItemRef, lookAt } from "../../src/app/look.ts";
import { messageOf, ServiceError } from "../../src/domain/errors.ts";
import { LeaseLost } from "../../src/engine/lease.ts";
import { pass } from "../../src/engine/pass.ts";
import { RepoContext, type Wiring } from "../../src/engine/repo-context.ts";
import { Schedule } from "../../src/engine/schedule.ts";
import { Sweep } from "../../src/hosts/server/sweep.ts";
import { issueLane } from "../../src/issues/lane.ts";
import { pullLane } from "../../src/pulls/lane.ts";
import type { Link } from "./link.ts";
import type { Job, Queue } from "./queue.ts";
import type { World } from "./world/world.ts";

const AFTER_FAILURE = 20_000;
const WHILE_BUSY = 4_000;
const NO_STOP = new AbortController().signal;

/** One process. It does a job at a time as a replica would, or for `poll`, a pass as `reeve run` would. */
export async function work(world: World, queue: Queue, link: Link, ports: Wiring): Promise<never> {
  const { journal, clock } = world;
  const sweep = new Sweep();
  const schedules = [new Schedule(), new Schedule()];
  let repo: RepoContext | undefined;
  let job: Job;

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

  async function poll(repo: RepoContext): Promise<undefined> {
    const report = async (seen) => {
      if (seen.result === "failed") failed(seen.error);
      if (seen.result === "busy") skipped(seen.error);
    };
    await pass(pullLane, { repo, schedule: schedules[0], stop: NO_STOP, report });
    await pass(issueLane, { repo, schedule: schedules[1], stop: NO_STOP, report });
  }

  async function look(repo: RepoContext): Promise<number | undefined> {
    const [kind, number] = job.split(" ");
    const handOver = async (twins: number[]) => {
      for (const twin of twins) queue.add(`pull ${twin}`);
    };
    const seen = await lookAt(repo, { kind, number: Number(number) } as ItemRef, { handOver });
    if (seen?.result === "failed") throw seen.error;
    if (seen?.result === "busy") return skipped(seen.error);
    if (seen?.result !== "settled" || (seen.kind === "pull" && seen.plan.pull.state !== "open"))
      return undefined;
    return Math.max(1_000, seen.plan.lookAgainAt.getTime() - clock.now);
  }

  async function attempt(): Promise<number | undefined> {
    await repo?.reload();
    repo ??= await RepoContext.open(wiring);
    if (job.startsWith("poll")) return poll(repo);
    if (job !== "sweep") return look(repo);
    await sweep.run(repo, async ({ kind, number }) => queue.add(`${kind} ${number}`));
    return undefined;
  }

  for (;;) {
    job = await queue.take(link);
    journal.say(link.name, `takes ${job}`);
    queue.finish(link, await attempt().catch(failed));
  }
}
