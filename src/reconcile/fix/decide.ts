import { may } from "../../policy/abilities.ts";
import { count } from "../../text/words.ts";
import { HOUR, MINUTE, retryAfterFailure } from "../backoff.ts";
import { type Effect, type Plan, working } from "./effects.ts";
import { endEffect, givingUp, stopRevising } from "./endings.ts";
import { intake } from "./intake.ts";
import type { Left } from "./left.ts";
import type { FixFacts, Proposed } from "./observe.ts";
import { type Job, type Notice, withJob } from "./record.ts";
import { pushedAs } from "./send.ts";
import { descriptionId, descriptionOf, noticeTopic, titleOf } from "./wording.ts";

/** Each start costs money, and what fails this often will not mend by itself. */
const MAX_STARTS = 4;
/** One revision can answer the review and CI together, but some checks never finish. */
const WAIT_FOR_CHECKS = HOUR;

/** Pure: the same facts always give the same plan. */
export function decide(facts: FixFacts): Plan {
  const plan = planFor(facts);
  return { ...plan, effects: [...duplicates(facts), ...plan.effects] };
}

function planFor(facts: FixFacts): Plan {
  const { record, order, proposed } = facts;
  const { job, notice, ending } = record;
  if (notice) return telling(facts, notice);
  if (job && proposed && proposed.pull.state !== "open") {
    const { number, state } = proposed.pull;
    return working(endEffect(job, `Pull request ${number} was ${state}.`, number));
  }
  if (order) return working(intake(facts, order));
  if (job) return carryOn(facts, job);
  return {
    state: ending ? "ended" : "none",
    reason: ending?.why ?? "No maintainer has asked for a fix.",
    effects: [],
  };
}

function telling({ said }: FixFacts, notice: Notice): Plan {
  const reason = "An order, and the end of Reeve's work on it, get an answer.";
  const done: Effect = {
    kind: "note",
    update: (record) => (record.notice?.id === notice.id ? { ...record, notice: undefined } : record),
    reason,
  };
  const isSaid = said.some(({ topic }) => topic === noticeTopic(notice.id));
  return isSaid ? working(done) : working({ kind: "tell", notice, reason }, done);
}

function duplicates({ said }: FixFacts): Effect[] {
  const seen = new Set<string>();
  return said.flatMap(({ id, topic }): Effect[] => {
    const isSecond = topic.startsWith(noticeTopic("")) && seen.has(topic);
    seen.add(topic);
    return isSecond ? [{ kind: "remove-comment", id, reason: "One is enough." }] : [];
  });
}

function carryOn(facts: FixFacts, job: Job): Plan {
  const { issue, landedAs, proposed, now } = facts;
  if (job.pending && landedAs)
    return working({
      kind: "note",
      update: pushedAs(job, landedAs, now),
      reason: "The patch is on its branch.",
    });
  if (facts.isCalledOff) return working(endEffect(job, "A maintainer called it off.", proposed?.pull.number));
  if (proposed) return revising(facts, job, proposed);
  if (issue.state !== "open") return working(endEffect(job, "The issue was closed."));
  const first = (): Plan => {
    if (job.pending) return pushing(facts, job, job.pending);
    if (!job.pushed) return attempting(facts, job, [], undefined);
    const body = descriptionOf(job, job.pushed, facts.startsCi);
    const open: Effect = {
      kind: "open",
      job,
      title: titleOf(job.pushed),
      body,
      reason: "The patch passed its checks.",
    };
    return working(...noting(job, body), open);
  };
  return stalled(job, now) ?? first();
}

function stalled({ busyUntil, setback }: Job, now: Date): Plan | undefined {
  if (busyUntil && new Date(busyUntil) > now)
    return { state: "working", reason: "The agent is at work.", effects: [], dueAt: new Date(busyUntil) };
  const dueAt = setback && retryAfterFailure(setback);
  return dueAt && dueAt > now
    ? { state: "stalled", reason: setback.failure.message, effects: [], dueAt }
    : undefined;
}

function pushing({ policy }: FixFacts, job: Job, pending: NonNullable<Job["pending"]>): Plan {
  const push: Effect = { kind: "push", job, pending, reason: "The patch passed its checks." };
  // What is not sent now is never sent later.
  return may(policy, "fix")
    ? working(push)
    : working(push, endEffect(job, "The policy lets Reeve push nothing."));
}

function attempting(facts: FixFacts, job: Job, left: Left[], pull: number | undefined): Plan {
  if (!facts.hasModel) return { state: "stalled", reason: "No model is set up.", effects: [] };
  if (job.starts < MAX_STARTS) {
    const reason =
      left.length > 0
        ? `${count(left.length, "thing")} left to mend.`
        : `${job.order.by.login} asked for it.`;
    return working({ kind: "attempt", job, left, pull, reason });
  }
  const why =
    `The agent was started ${MAX_STARTS} times, and never finished. ${job.setback?.failure.message ?? ""}`.trim();
  const update = pull === undefined ? givingUp(job, why, []) : stopRevising(job, pull, why);
  return working({ kind: "note", update, action: "give up", reason: why });
}

/** Noted before it is written, so that no crash makes Reeve take its own description for a person's. */
function noting(job: Job, body: string): Effect[] {
  const id = descriptionId(body);
  const update = withJob(job, ({ descriptions }) => ({ descriptions: [...descriptions, id] }));
  return job.descriptions.includes(id)
    ? []
    : [{ kind: "note", update, reason: "To tell its own description from a person's." }];
}

function revising(facts: FixFacts, job: Job, proposed: Proposed): Plan {
  const { policy, now } = facts;
  const { pull, left } = proposed;
  const { pushed, pending } = job;
  const rests = (reason: string, dueAt?: Date): Plan => ({ state: "proposed", reason, effects: [], dueAt });
  if (!pushed)
    return working(endEffect(job, `Pull request ${pull.number} is open for it already.`, pull.number));
  // Just after a push the forge may still show the old head, so this ends nothing.
  if (pull.head !== pushed.commit)
    return rests(
      "Its head is not Reeve's last commit, and Reeve pushes over nobody's work.",
      soon(pushed.at, now),
    );
  if (proposed.isHeld || pull.base !== job.base.branch) return rests("A person has taken it in hand.");
  if (!may(policy, "fix")) return rests("The policy lets Reeve push nothing.");

  const body = descriptionOf(job, pushed, facts.startsCi);
  if (job.descriptions.includes(descriptionId(pull.body)) && descriptionId(pull.body) !== descriptionId(body))
    return working(...noting(job, body), {
      kind: "describe",
      pull: pull.number,
      body,
      reason: "The patch has changed.",
    });
  if (pending) return stalled(job, now) ?? pushing(facts, job, pending);

  if (proposed.isBeingReviewed) return rests("It waits for its review.", soon(pushed.at, now));
  if (left.every(({ key }) => job.addressed.includes(key)))
    return rests("Nothing new is left for an edit to mend.");
  const patience = new Date(Date.parse(pushed.at) + WAIT_FOR_CHECKS);
  if (proposed.hasRunningChecks && patience > now)
    return rests("It waits for its checks.", soon(pushed.at, now));
  if (job.revisions >= policy.fix.maxRevisions) {
    const why = `It has had the ${count(job.revisions, "revision")} that \`fix.maxRevisions\` allows.`;
    return working({
      kind: "note",
      update: stopRevising(job, pull.number, why),
      action: "stop revising",
      reason: why,
    });
  }
  return stalled(job, now) ?? attempting(facts, job, left, pull.number);
}

/** The longer ago the push, the less is still moving. */
function soon(pushedAt: string, now: Date): Date {
  return new Date(now.getTime() + Math.max((now.getTime() - Date.parse(pushedAt)) / 10, MINUTE / 2));
}
