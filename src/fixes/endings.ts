import type { ModelFailure } from "../domain/review.ts";
import { MINUTE, retryAfterFailure } from "../engine/backoff.ts";
import type { Effect } from "./effects.ts";
import { type FixRecord, type Job, withJob } from "./record.ts";
import { noticeText } from "./wording.ts";

type Ending = NonNullable<FixRecord["ending"]>;

const KEPT_ORDERS = 200;
const ASK_AGAIN = "To have it try again, a maintainer can comment `/reeve fix`, followed by a hint.";

export const taking = (record: FixRecord, ids: string[]): FixRecord => ({
  ...record,
  asked: record.asked && ids.includes(record.asked.id) ? undefined : record.asked,
  taken: newest([...new Set([...record.taken, ...ids])]),
});

/** Only the newest order on the forge is ever taken up, so those from a terminal must not push it out. */
function newest(ids: string[]): string[] {
  const isFromTerminal = (id: string) => id.startsWith("asked-");
  return [
    ...ids.filter(isFromTerminal).slice(-KEPT_ORDERS),
    ...ids.filter((id) => !isFromTerminal(id)).slice(-KEPT_ORDERS),
  ];
}

/** It is said on the pull request, if there is one. Before that, whoever asked from the command line is answered there. */
export function noticeFor(
  { order, issue, onPull }: Pick<Job, "order" | "issue" | "onPull">,
  text: string,
  id = order.id,
  pull = onPull && issue.number,
): Pick<FixRecord, "notice"> {
  if (pull !== undefined) return { notice: { id, on: pull, onKind: "pull", text } };
  return order.via === "command-line" ? {} : { notice: { id, on: issue.number, onKind: "issue", text } };
}

type Aftermath = Pick<FixRecord, "notice"> & {
  until?: NonNullable<FixRecord["shelved"]>["until"] | undefined;
};

function ending({ order }: Job, how: Ending, { until, ...told }: Aftermath) {
  return (record: FixRecord): FixRecord => {
    const { job } = record;
    if (job?.order.id !== order.id) return record;
    return { ...record, ...told, job: undefined, shelved: until && { job, until }, ending: how };
  };
}

export function endEffect(job: Job, why: string, pull?: number, until?: Aftermath["until"]): Effect {
  const update = ending(job, { why, tried: [], pull }, { until });
  return { kind: "note", update, action: "end the fix", reason: why };
}

/** Ends the job, and has its order answered with `text`. */
export function toldEnding(job: Job, why: string, text: string, tried: string[] = []) {
  return ending(job, { why, tried }, noticeFor(job, text));
}

export function givingUp(job: Job, pull: number | undefined, why: string, tried: string[] = []) {
  if (pull === undefined) {
    const text = noticeText("Reeve gave up on this fix, and changed nothing.", why, tried, ASK_AGAIN);
    return toldEnding(job, why, text, tried);
  }
  const next = `You can push to this branch yourself, or comment \`/reeve fix\` here for one more change. Once the cause is gone, \`/reeve fix\` on #${job.issue.number} has Reeve go on revising.`;
  const text = noticeText("Reeve has stopped revising this pull request.", why, tried, next);
  const told = noticeFor(job, text, `${job.order.id}-stop`, pull);
  return ending(job, { why, tried, pull }, { ...told, until: "asked" });
}

export function giveUpEffect(job: Job, pull: number | undefined, why: string): Effect {
  const action = pull === undefined ? "give up" : "stop revising";
  return { kind: "note", update: givingUp(job, pull, why), action, reason: why };
}

/** Some hours of an outage, or some days of a refusal. */
const MAX_IN_A_ROW = 12;
/** A shorter wait is not worth a comment. */
const LONG_WAIT = 10 * MINUTE;

const LEADS = {
  attempt: "Reeve's fix has to wait.",
  push: "Reeve has written a fix, but could not push it.",
  open: "Reeve has pushed a fix, but could not open its pull request.",
};

type Failed = { job: Job; step: keyof typeof LEADS; pull: number | undefined; failure: ModelFailure };

/** Has the job wait and try again, or gives it up. A long wait is said once for each step. */
export function afterFailure({ job, step, pull, failure }: Failed, now: Date) {
  const attempts = (job.setback?.attempts ?? 0) + 1;
  const setback = { at: now.toISOString(), attempts, failure };
  const dueAt = attempts < MAX_IN_A_ROW ? retryAfterFailure(setback) : undefined;
  if (!dueAt) return givingUp(job, pull, failure.message);

  const id = `${job.order.id}-${step}-${job.revisions}`;
  const next = `Reeve will try again by itself. A maintainer can comment \`/reeve fix\` ${pull === undefined ? "here" : `on #${job.issue.number}`} to have it try now, or \`/reeve stop\` to call it off.`;
  const text = noticeText(LEADS[step], failure.message, [], next);
  const isLong = dueAt.getTime() - now.getTime() >= LONG_WAIT;
  return (record: FixRecord): FixRecord => ({
    ...withJob(job, () => ({ setback }))(record),
    ...(isLong && noticeFor(job, text, id, pull)),
  });
}
