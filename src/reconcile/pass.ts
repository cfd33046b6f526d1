import PQueue from "p-queue";
import { isRateLimit, UsageError } from "../domain/errors.ts";
import type { Settled } from "./loop.ts";
import type { Schedule } from "./schedule.ts";
import type { Steward } from "./steward.ts";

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
  candidates(steward: Steward): Promise<Candidate[]>;
  /** One item, if it is among the candidates, found without any work on the others. */
  candidate(steward: Steward, number: number): Promise<Candidate | undefined>;
  settle(steward: Steward, number: number): Promise<Settled<Plan>>;
};

type Outcome<Plan> =
  ({ result: "settled" } & Settled<Plan>) | { result: "left-alone" } | { result: "failed"; error: unknown };
export type Report<Plan> = Pick<Candidate, "number" | "title"> & Outcome<Plan>;

type Pass<Plan> = {
  steward: Steward;
  schedule: Schedule;
  stop: AbortSignal;
  report(report: Report<Plan>): Promise<void>;
};

/** Takes each item that is due through the loop. One that fails does not stop the others; a rate limit does. */
export async function pass<Plan extends Timed>(
  lane: Lane<Plan>,
  { steward, schedule, stop, report }: Pass<Plan>,
): Promise<void> {
  const candidates = await lane.candidates(steward);
  schedule.keepOnly(candidates.map(({ number }) => number));
  let limit: unknown;
  const look = async (candidate: Candidate) => {
    const { number, fingerprint } = candidate;
    if (limit || stop.aborted || !schedule.isDue(number, fingerprint, steward.wiring.now())) return;
    const seen = await visit(lane, steward, candidate).catch((error: unknown) => {
      limit = error;
    });
    if (!seen) return;
    reschedule(schedule, candidate, seen, steward.wiring.now());
    await report(seen);
  };
  await new PQueue({ concurrency: lane.concurrency }).addAll(
    candidates.map((candidate) => () => look(candidate)),
  );
  if (limit) throw limit;
}

/** Takes one item through the loop. It rejects only for what holds for every item: a rate limit, or a pause. */
export async function visit<Plan extends Timed>(
  lane: Lane<Plan>,
  steward: Steward,
  { number, title, isLeftAlone }: Candidate,
): Promise<Report<Plan>> {
  try {
    if (await isLeftAlone?.()) return { number, title, result: "left-alone" };
    // Asked here too, so that a pause also stops the model being paid for what cannot be said.
    if (!steward.wiring.dryRun) await steward.refuseIfPaused();
    return { number, title, result: "settled", ...(await lane.settle(steward, number)) };
  } catch (error) {
    if (isRateLimit(error)) throw error;
    return { number, title, result: "failed", error };
  }
}

function reschedule(schedule: Schedule, { number, fingerprint }: Candidate, seen: Outcome<Timed>, now: Date) {
  if (seen.result === "settled") schedule.settled(number, fingerprint, seen.plan.lookAgainAt, now);
  else if (seen.result === "failed") schedule.failed(number, fingerprint, now);
  else schedule.rest(number, fingerprint);
}

/** For a snapshot of an item that may have been deleted. */
export function unlessGone(error: unknown): undefined {
  if (!(error instanceof UsageError)) throw error;
}
