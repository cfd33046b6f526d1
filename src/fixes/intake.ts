import { refOf } from "../domain/pull-sign.ts";
import { may } from "../policy/abilities.ts";
import type { Effect } from "./effects.ts";
import { noticeFor, taking } from "./endings.ts";
import type { FixFacts, JobFacts } from "./observe.ts";
import type { NewOrder } from "./orders.ts";
import type { FixRecord, Job, Order } from "./record.ts";
import { noticeTopic, notStartedText } from "./wording.ts";

/** The two ways to deal with an order: `note` changes the record, and `answer` ends it there. */
export function takingOrder(news: Pick<Job, "order" | "issue" | "onPull"> & Pick<NewOrder, "settles">) {
  const { order } = news;
  const note = (reason: string, change: (record: FixRecord) => Partial<FixRecord>): Effect => ({
    kind: "note",
    update: (record) =>
      record.taken.includes(order.id) ? record : { ...taking(record, news.settles), ...change(record) },
    action: `take the order of ${order.by.login} for a fix`,
    reason,
  });
  const answer = (why: string, text: string | undefined, pull?: number) =>
    note(why, () => ({
      ending: { why, tried: [], pull },
      ...(text && noticeFor(news, text)),
    }));
  return { note, answer };
}

/** Takes a new order up, turns it down, or finds it answered already. */
export function intake(facts: FixFacts, news: NewOrder): Effect {
  const { order, issue, branch, base, earlier } = news;
  const { note, answer } = takingOrder(news);
  // With the store lost, the forge still shows which orders were answered.
  const isAnswered =
    order.via !== "command-line" &&
    (facts.said.some(({ topic }) => topic === noticeTopic(order.id)) ||
      (earlier !== undefined && Date.parse(earlier.createdAt) >= Date.parse(order.at)));
  if (isAnswered) return answer("It has been answered before.", undefined, earlier?.number);
  const { job: underWay, shelved } = facts.record;
  if (underWay && (order.via === "command-line" || underWay.setback))
    return note("A fix is under way, and goes on at once.", ({ job }) => ({
      job: job && resumedNow(job, order),
    }));
  if (shelved && earlier?.state === "open" && earlier.headBranch === shelved.job.branch) {
    // The new order stands in for the old, which may have been called off. It also accepts a new target.
    const resumed = resumedNow(shelved.job, order);
    const job = {
      ...resumed,
      order: { ...order, hint: resumed.order.hint },
      base: { ...resumed.base, branch: earlier.base },
    };
    return note(`It goes on with pull request ${earlier.number}.`, started(job));
  }
  if (earlier?.state === "open") {
    const text = `${refOf(earlier)} is open for this already. To have it changed, comment \`/reeve fix\` there, and say what you want. To start over, close it and ask again here.`;
    return answer(`Pull request ${earlier.number} is open for it already.`, text, earlier.number);
  }
  const refusal = refusalOf(facts, news);
  if (refusal || !base) {
    const why = refusal ?? "The branch that `fix.base` names does not exist.";
    const isWorthSaying = facts.issue.state === "open";
    return answer(why, isWorthSaying ? notStartedText(why) : undefined);
  }
  const job: Job = {
    order,
    issue,
    branch,
    base,
    descriptions: [],
    revisions: 0,
    addressed: [],
    dollars: 0,
    starts: 0,
  };
  return note("They have write access.", started(job));
}

const started = (job: Job) => (record: FixRecord) => ({
  job: record.job ?? job,
  shelved: undefined,
  ending: undefined,
});

/** Has a waiting job go on now. The command line also ends another run's lease: most often that run was just interrupted there. */
function resumedNow(job: Job, { id, via, hint }: Order): Job {
  const lateHint = hint && (job.pending || job.pushed) ? id : job.lateHint;
  const afresh = via === "command-line" || !job.claim ? { claim: undefined, starts: 0 } : {};
  return {
    ...job,
    ...afresh,
    setback: undefined,
    order: { ...job.order, hint: hint ?? job.order.hint },
    lateHint,
  };
}

export function whyNoFixes({ policy, hasModel }: JobFacts): string | undefined {
  if (!may(policy, "fix") && (policy.mode !== "shadow" || policy.abilities.fix === false))
    return "The policy switches fixes off, with `abilities.fix`.";
  return hasModel ? undefined : "No model is set up. Once there is one, ask again.";
}

function refusalOf(facts: FixFacts, { isEditedSince }: NewOrder): string | undefined {
  if (facts.issue.state !== "open") return "The issue is closed.";
  const refusal = whyNoFixes(facts);
  if (refusal || isEditedSince === false) return refusal;
  return `The issue ${isEditedSince ? "was" : "may have been"} edited after the fix was asked for. Read it again, and then ask again.`;
}
