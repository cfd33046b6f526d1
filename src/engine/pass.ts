import PQueue from "p-queue";
import { isRateLimit, UsageError } from "../domain/errors.ts";
import { Busy, LEASE_LASTS } from "./lease.ts";
import type { Settled } from "./loop.ts";
import type { RepoContext } from "./repo-context.ts";
import type { Schedule } from "./schedule.ts";
import { pausesWithin, type Sleep } from "./waiting.ts";

export type Candidate = {
  number: number;
  title: string;
  /** Changes when the listing shows anything that could change a decision. */
  fingerprint: string;
  isLeftAlone?(): Promise<boolean>;
};

type Timed = { lookAgainAt: Date };

/** One kind of item: which to look at, and how. */
export type Lane<Plan extends Timed> = {
  concurrency: number;
  candidates(repo: RepoContext): Promise<Candidate[]>;
  /** One item, if it is among the candidates, found without any work on the others. */
  candidate(repo: RepoContext, number: number): Promise<Candidate | undefined>;
  settle(repo: RepoContext, number: number): Promise<Settled<Plan>>;
};

type Outcome<Plan> =
  | ({ result: "settled" } & Settled<Plan>)
  | { result: "left-alone" }
  | { result: "busy"; error: Busy }
  | { result: "failed"; error: unknown };
export type Report<Plan> = Pick<Candidate, "number" | "title"> & Outcome<Plan>;

type Pass<Plan> = {
  repo: RepoContext;
  schedule: Schedule;
  stop: AbortSignal;
  report(report: Report<Plan>): Promise<void>;
  /** For a host that makes no next pass: it then waits out one lease for the items that other runs hold. */
  sleep?: Sleep | undefined;
};

/** Takes each item that is due through the loop. One that fails does not stop the others; a rate limit does. */
export async function pass<Plan extends Timed>(
  lane: Lane<Plan>,
  { repo, schedule, stop, report, sleep }: Pass<Plan>,
): Promise<void> {
  const candidates = await lane.candidates(repo);
  schedule.keepOnly(candidates.map(({ number }) => number));
  let limit: unknown;
  const busy: Candidate[] = [];
  const look = async (candidate: Candidate, mayWait: boolean) => {
    const { number, fingerprint } = candidate;
    if (limit || stop.aborted || !schedule.isDue(number, fingerprint, repo.wiring.now())) return;
    const seen = await visit(lane, repo, candidate).catch((error: unknown) => {
      limit = error;
    });
    if (!seen) return;
    if (seen.result === "busy" && mayWait) return void busy.push(candidate);
    reschedule(schedule, candidate, seen, repo.wiring.now());
    await report(seen);
  };
  const queue = new PQueue({ concurrency: lane.concurrency });
  const lookAtAll = (all: Candidate[], mayWait: boolean) =>
    queue.addAll(all.map((candidate) => () => look(candidate, mayWait)));
  const pauses = sleep ? [...pausesWithin(LEASE_LASTS)] : [];
  await lookAtAll(candidates, pauses.length > 0);
  while (busy.length > 0 && !limit) {
    await sleep?.(pauses.shift() ?? 0);
    await lookAtAll(busy.splice(0), pauses.length > 0);
  }
  if (limit) throw limit;
}

/** Takes one item through the loop. It rejects only for what holds for every item: a rate limit, or a pause. */
export async function visit<Plan extends Timed>(
  lane: Lane<Plan>,
  repo: RepoContext,
  { number, title, isLeftAlone }: Candidate,
): Promise<Report<Plan>> {
  try {
    if (await isLeftAlone?.()) return { number, title, result: "left-alone" };
    // Asked here too, so that a pause also stops the model being paid for what cannot be said.
    if (!repo.wiring.dryRun) await repo.refuseIfPaused();
    return { number, title, result: "settled", ...(await lane.settle(repo, number)) };
  } catch (error) {
    if (isRateLimit(error)) throw error;
    if (error instanceof Busy) return { number, title, result: "busy", error };
    return { number, title, result: "failed", error };
  }
}

function reschedule(schedule: Schedule, { number, fingerprint }: Candidate, seen: Outcome<Timed>, now: Date) {
  // No listing shows when another run lets go of the item or of its branch, so it stays due.
  if (seen.result === "busy" || (seen.result === "settled" && seen.isPutOff)) return;
  if (seen.result === "left-alone") schedule.rest(number, fingerprint);
  else if (seen.result === "failed") schedule.failed(number, fingerprint, now);
  else schedule.settled(number, fingerprint, seen.plan.lookAgainAt, now);
}

/** For a snapshot of an item that may have been deleted. */
export function unlessGone(error: unknown): undefined {
  if (!(error instanceof UsageError)) throw error;
}
