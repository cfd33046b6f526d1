import type { Effect } from "./effects.ts";
import type { FixRecord, Job, Order } from "./record.ts";
import { noticeText } from "./wording.ts";

type Ending = NonNullable<FixRecord["ending"]>;

const ASK_AGAIN = "A maintainer can comment `/reeve fix` to ask again, and add a hint to it.";

export const taking = (record: FixRecord, { id }: Order): FixRecord => ({
  ...record,
  asked: record.asked?.id === id ? undefined : record.asked,
  taken: [...new Set(record.taken).add(id)],
});

/** Whoever asked from a terminal is answered there. */
export function noticeFor(order: Order, issue: number, text: string): Pick<FixRecord, "notice"> {
  return order.via === "command-line" ? {} : { notice: { id: order.id, on: issue, text } };
}

function ending(job: Job, how: Ending, more: Pick<FixRecord, "notice"> = {}) {
  return (record: FixRecord): FixRecord =>
    record.job?.order.id === job.order.id ? { ...record, ...more, job: undefined, ending: how } : record;
}

export function endEffect(job: Job, why: string, pull?: number): Effect {
  return { kind: "note", update: ending(job, { why, tried: [], pull }), action: "end the fix", reason: why };
}

/** Before there is a pull request. */
export function givingUp(job: Job, why: string, tried: string[]) {
  const text = noticeText("Reeve gave up on a fix.", why, tried, ASK_AGAIN);
  return ending(job, { why, tried }, noticeFor(job.order, job.issue.number, text));
}

export function stopRevising(job: Job, pull: number, why: string) {
  const next = "A person can push to its branch, or close it and ask for a new fix on the issue.";
  const text = noticeText("Reeve revises this no further.", why, [], next);
  return ending(job, { why, tried: [], pull }, { notice: { id: `${job.order.id}-stop`, on: pull, text } });
}
