import PQueue from "p-queue";
import { isRateLimit } from "../domain/errors.ts";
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
    const { number, title, fingerprint } = candidate;
    if (limit || stop.aborted || !schedule.isDue(number, fingerprint, steward.wiring.now())) return;
    const outcome = await visit(lane, steward, schedule, candidate);
    if (outcome.result === "failed" && isRateLimit(outcome.error)) limit = outcome.error;
    else await report({ number, title, ...outcome });
  };
  await new PQueue({ concurrency: lane.concurrency }).addAll(
    candidates.map((candidate) => () => look(candidate)),
  );
  if (limit) throw limit;
}

async function visit<Plan extends Timed>(
  lane: Lane<Plan>,
  steward: Steward,
  schedule: Schedule,
  candidate: Candidate,
): Promise<Outcome<Plan>> {
  const { number, fingerprint } = candidate;
  try {
    if (await candidate.isLeftAlone?.()) {
      schedule.rest(number, fingerprint);
      return { result: "left-alone" };
    }
    // Asked here too, so that a pause also stops the model being paid for what cannot be said.
    if (!steward.wiring.dryRun) await steward.refuseIfPaused();
    const settled = await lane.settle(steward, number);
    schedule.settled(number, fingerprint, settled.plan.lookAgainAt, steward.wiring.now());
    return { result: "settled", ...settled };
  } catch (error) {
    if (!isRateLimit(error)) schedule.failed(number, fingerprint, steward.wiring.now());
    return { result: "failed", error };
  }
}
