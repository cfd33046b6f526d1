import { may } from "../policy/abilities.ts";
import type { Effect } from "./effects.ts";
import { noticeFor, taking } from "./endings.ts";
import type { FixFacts } from "./observe.ts";
import type { NewOrder } from "./orders.ts";
import type { FixRecord, Job, Order } from "./record.ts";
import { noticeText, noticeTopic } from "./wording.ts";

/** Takes a new order up, turns it down, or finds it answered already. */
export function intake(facts: FixFacts, news: NewOrder): Effect {
  const { order, issue, branch, base } = news;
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

  const { earlier } = news;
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
    const text = `#${earlier.number} is open for this already. For a new fix, close it and ask again.`;
    return answer(`Pull request ${earlier.number} is open for it already.`, text, earlier.number);
  }
  const refusal = refusalOf(facts, news);
  if (refusal || !base) {
    const why = refusal ?? "The branch that `fix.base` names does not exist.";
    const isWorthSaying = facts.issue.state === "open";
    return answer(why, isWorthSaying ? noticeText("Reeve did not start on a fix.", why, [], "") : undefined);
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

function refusalOf({ issue, policy, hasModel }: FixFacts, { isEditedSince }: NewOrder): string | undefined {
  if (issue.state !== "open") return "The issue is closed.";
  if (!may(policy, "fix") && (policy.mode !== "shadow" || policy.abilities.fix === false))
    return "The policy switches fixes off, with `abilities.fix`.";
  if (!hasModel) return "No model is set up. Once there is one, ask again.";
  if (isEditedSince === false) return undefined;
  return `The issue ${isEditedSince ? "was" : "may have been"} edited after the fix was asked for. Read it again, and then ask again.`;
}
