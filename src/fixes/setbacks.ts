import type { ModelFailure } from "../domain/review.ts";
import { MINUTE, retryAfterFailure } from "../engine/backoff.ts";
import type { Plan } from "./effects.ts";
import { givingUp, noticeFor } from "./endings.ts";
import { type FixRecord, type Job, withJob } from "./record.ts";
import { noticeText } from "./wording.ts";

/** Some hours of an outage, or some days of a refusal. */
const MAX_IN_A_ROW = 12;
/** A shorter wait is not worth a comment. */
const LONG_WAIT = 10 * MINUTE;

const LEADS = {
  attempt: "Reeve's fix has to wait.",
  push: "Reeve has a fix, and the forge refuses it.",
  open: "Reeve has a fix, and the forge refuses its pull request.",
};

type Failed = { job: Job; step: keyof typeof LEADS; pull: number | undefined; failure: ModelFailure };

/** Has the job wait and try again, or gives it up. A long wait is said once for each step. */
export function afterFailure({ job, step, pull, failure }: Failed, now: Date) {
  const attempts = (job.setback?.attempts ?? 0) + 1;
  const setback = { at: now.toISOString(), attempts, failure };
  const dueAt = attempts < MAX_IN_A_ROW ? retryAfterFailure(setback) : undefined;
  if (!dueAt) return givingUp(job, pull, failure.message);

  const id = `${job.order.id}-${step}-${job.revisions}`;
  const next = "Reeve tries again by itself, or at once if a maintainer comments `/reeve fix` on the issue.";
  const text = noticeText(LEADS[step], failure.message, [], next);
  const isLong = dueAt.getTime() - now.getTime() >= LONG_WAIT;
  const told =
    pull === undefined
      ? noticeFor({ ...job.order, id }, job.issue.number, text)
      : { notice: { id, on: pull, text } };
  return (record: FixRecord): FixRecord => ({
    ...withJob(job, () => ({ setback }))(record),
    ...(isLong && told),
  });
}

/** The plan of a job that has to wait, if it has to. */
export function waiting({ claim, setback }: Job, now: Date): Plan | undefined {
  if (claim && new Date(claim.until) > now)
    return { state: "working", reason: "The agent is at work.", effects: [], dueAt: new Date(claim.until) };
  const dueAt = setback && retryAfterFailure(setback);
  return dueAt && dueAt > now
    ? { state: "stalled", reason: setback.failure.message, effects: [], dueAt }
    : undefined;
}
