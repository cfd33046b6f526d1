import type { Address } from "../adapters/forge/address.ts";
import { InProcessQueue, type Running } from "../adapters/queue/in-process.ts";
import { groupOf, type Job, keyOf, type RepositoryName } from "../adapters/queue/port.ts";
import { UsageError } from "../domain/errors.ts";
import { RateLimits } from "../engine/rate-limits.ts";
import type { RepoContext, Wiring } from "../engine/repo-context.ts";
import { type Handlers, type Outcome, Scheduler } from "../engine/scheduler.ts";
import { openPullsOf } from "../pulls/open-pulls.ts";
import { HANDLERS, type Look, type Plans } from "./handlers.ts";
import type { Host } from "./host.ts";

/** How many slow items of one kind may run beside those that its handler allows. */
const MOST_SLOW = 3;

export function nameOf({ site, owner, name }: Address): RepositoryName {
  const scheme = site.url.slice(0, site.url.indexOf(":")).toLowerCase();
  return { site: `${scheme}://${site.host}${site.pathPrefix}`, owner, name };
}

export type LocalRun = {
  host: Host;
  stop: AbortSignal;
  addresses: Address[];
  handlers: Handlers<Plans>;
  wire(address: Address): Promise<Wiring>;
  onOpened(repo: RepoContext, repository: RepositoryName): void;
  report(outcome: Outcome<Plans>, job: Job): Promise<void>;
};

type Waits = {
  /** How long to wait for an item that another run holds. */
  whileBusyMs: number;
  /** The pauses after which a settled item is worth another look. */
  pausesAfter?(look: Look): number[];
};

/** Does the jobs for that subject and all that follow from them, and ends. */
export async function runOnce(setting: LocalRun, subject: Job["subject"], waits: Waits): Promise<void> {
  const { host, stop, report } = setting;
  const { queue, scheduler, names } = start(setting, false);
  const waited = new Map<string, { ms: number; pauses: number }>();
  const sleeping: Promise<void>[] = [];
  const paused = new Set<string>();
  let [started, ended] = [0, 0];
  const handle = async (job: Job) => {
    if (stop.aborted || paused.has(groupOf(job))) return undefined;
    const endedBefore = ended;
    started++;
    const outcome = await scheduler.run(job);
    const wasAlone = started === endedBefore + 1;
    ended++;
    if (outcome.result === "paused") paused.add(groupOf(job));
    const { look, isRetry, againInMs = 0 } = outcome;
    const sofar = waited.get(keyOf(job)) ?? { ms: 0, pauses: 0 };
    waited.set(keyOf(job), sofar);
    // A merge that was put off may only have met another merge of this run.
    const isHeld = look?.result === "busy" || (look?.result === "settled" && isRetry && !wasAlone);
    let pause = isHeld && sofar.ms <= waits.whileBusyMs ? againInMs : undefined;
    sofar.ms += pause ?? 0;
    if (look?.result !== "busy" || pause === undefined) await report(outcome, job);
    pause ??= look && waits.pausesAfter?.(look)[sofar.pauses];
    if (pause === undefined) return undefined;
    if (!isHeld) sofar.pauses++;
    sleeping.push(host.sleep(pause, stop).then(() => queue.add(job)));
    return undefined;
  };
  for (const repository of names) await queue.add({ repository, subject });
  await queue.work(handle, { workers: Number.POSITIVE_INFINITY });
  do {
    await Promise.all(sleeping.splice(0));
    await queue.idle();
  } while (sleeping.length > 0);
}

/** Sweeps at each interval until it is stopped, and then lets the running jobs end. */
export async function watch(setting: LocalRun, intervalMs: number): Promise<void> {
  const { host, stop, report } = setting;
  const { queue, scheduler, names } = start(setting, true);
  // Waiting mends an outage, but not a wrong name or a missing token.
  const opened = await Promise.allSettled(names.map((name) => scheduler.open(name)));
  const faults = opened.map((one) => (one.status === "rejected" ? one.reason : undefined));
  if (faults.every((fault) => fault instanceof UsageError)) throw faults[0];

  const handle = async (job: Job) => {
    if (stop.aborted) return undefined;
    const outcome = await scheduler.run(job);
    // A later look tells how it stands.
    if (outcome.look?.result !== "busy") await report(outcome, job);
    return outcome;
  };
  await queue.work(handle, { workers: Number.POSITIVE_INFINITY });
  while (!stop.aborted) {
    for (const repository of names) await queue.add({ repository, subject: { kind: "sweep" } });
    queue.wakeDue();
    await host.sleep(intervalMs, stop);
  }
  await queue.stop();
}

function start({ host: { now }, addresses, handlers, wire, onOpened }: LocalRun, isWatching: boolean) {
  const byName = new Map(addresses.map((address) => [groupOf({ repository: nameOf(address) }), address]));
  const repos = new Map<string, RepoContext>();
  const queue = new InProcessQueue({
    now,
    mayStart: (job, running) =>
      mayStart(job, running, isWatching) && !sharesHead(job, running, repos.get(groupOf(job))),
  });
  const scheduler = new Scheduler({
    handlers,
    queue,
    limits: new RateLimits(now),
    isServer: false,
    // Only jobs about these repositories are ever queued.
    wire: (repository) => wire(byName.get(groupOf({ repository })) as Address),
    onOpened(repo, repository) {
      repos.set(groupOf({ repository }), repo);
      onOpened(repo, repository);
    },
    now,
  });
  return { queue, scheduler, names: addresses.map(nameOf) };
}

/** Jobs keep their order, and a single pass takes one kind after another. But none waits for a slow one. */
function mayStart({ subject: { kind } }: Job, running: Running[], isWatching: boolean): boolean {
  const concurrency = kind === "sweep" || kind === "commit" ? 1 : HANDLERS[kind].concurrency;
  const sameKind = running.filter(({ job }) => job.subject.kind === kind);
  const quick = (isWatching ? sameKind : running).filter(({ isSlow }) => !isSlow);
  if (quick.some(({ job }) => job.subject.kind !== kind)) return false;
  return quick.length < concurrency && sameKind.length < concurrency + MOST_SLOW;
}

/** Such a job waits, or the model would be paid for a second opinion on a commit that it is objecting to. */
function sharesHead(job: Job, running: Running[], repo: RepoContext | undefined): boolean {
  const headOf = ({ subject }: Job) =>
    repo && subject.kind === "pull" ? openPullsOf(repo).get(subject.number)?.head : undefined;
  const head = headOf(job);
  return !!head && running.some((other) => groupOf(other.job) === groupOf(job) && headOf(other.job) === head);
}
