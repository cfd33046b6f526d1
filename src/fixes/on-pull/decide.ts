import { DAY, MINUTE } from "../../engine/backoff.ts";
import { shortCommit } from "../../text/words.ts";
import { restingPlan, withNotices } from "../decide.ts";
import { type Plan, working } from "../effects.ts";
import { endEffect, toldEnding } from "../endings.ts";
import { takingOrder, whyNoFixes } from "../intake.ts";
import { attempting, pushing, waiting } from "../job-plan.ts";
import { type Job, pushedAs } from "../record.ts";
import { noticeTopic, notStartedText } from "../wording.ts";
import type { PullFixFacts } from "./observe.ts";
import { droppedText, FORGOTTEN, NOTHING_TO_FIX, pushedText } from "./wording.ts";

/** Pure. One order gives one attempt, at most one commit, and one reply. */
export function decide(facts: PullFixFacts): Plan {
  return withNotices(facts, () => {
    const { record, order } = facts;
    if (record.job) return jobPlan(facts, record.job);
    return order ? intake(facts, order) : restingPlan(record);
  });
}

function jobPlan(facts: PullFixFacts, job: Job): Plan {
  const { pull, landedAs, whyDropped, now } = facts;
  if (job.pushed) {
    const why = `It is pushed, as ${shortCommit(job.pushed.commit)}.`;
    const update = toldEnding(job, why, pushedText(job, job.pushed, facts.policy));
    return working({ kind: "note", update, action: "end the fix", reason: why });
  }
  if (landedAs)
    return working({
      kind: "note",
      update: pushedAs(job, landedAs, now),
      reason: "The patch is on its branch.",
    });
  if (whyDropped) {
    if (pull.state !== "open") return working(endEffect(job, whyDropped));
    const update = toldEnding(job, whyDropped, droppedText(whyDropped));
    return working({ kind: "note", update, action: "drop the fix", reason: whyDropped });
  }
  if (job.pending) return pushing(facts, job, job.pending, undefined);
  if (job.setback && facts.order) return working(endEffect(job, "A newer order takes its place."));
  // Otherwise it would hold the merge for as long as no model is set up.
  const refusal = whyNoFixes(facts);
  if (refusal) {
    const update = toldEnding(job, refusal, notStartedText(refusal));
    return working({ kind: "note", update, action: "drop the fix", reason: refusal });
  }
  return (
    waiting(facts.holdsLease ? { ...job, claim: undefined } : job, now) ??
    attempting(facts, job, [], undefined)
  );
}

function intake(facts: PullFixFacts, news: NonNullable<PullFixFacts["order"]>): Plan {
  const { job, whyDropped } = news;
  const { order } = job;
  const { note, answer } = takingOrder({ ...job, settles: [order.id] });
  const end = (why: string, text?: string): Plan => working(answer(why, text));

  if (facts.said.some(({ topic }) => topic === noticeTopic(order.id)))
    return end("It has been answered before.");
  if (news.predatesStore && Date.parse(order.at) < facts.now.getTime() - DAY)
    return end("It is from before Reeve's time.");
  if (whyDropped) return end(whyDropped, facts.pull.state === "open" ? droppedText(whyDropped) : undefined);
  const refusal = whyNoFixes(facts) ?? (news.predatesStore && news.followsReview ? FORGOTTEN : undefined);
  if (refusal) return end(refusal, notStartedText(refusal));
  if (news.isBeingReviewed) {
    const dueAt = new Date(facts.now.getTime() + MINUTE);
    return { state: "working", reason: "It waits for the review.", effects: [], dueAt };
  }
  if (!order.hint && job.onPull?.findings.length === 0) return end("No finding is open.", NOTHING_TO_FIX);
  return working(
    note("They have write access.", (record) => ({ job: record.job ?? job, ending: undefined })),
  );
}
