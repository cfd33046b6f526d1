import type { PullRequest } from "../domain/pull.ts";
import { HOUR, MINUTE, retryAfterFailure } from "../engine/backoff.ts";
import { may } from "../policy/abilities.ts";
import { count } from "../text/words.ts";
import { type Effect, type Plan, working } from "./effects.ts";
import { endEffect, giveUpEffect } from "./endings.ts";
import type { FixFacts, JobFacts } from "./observe.ts";
import type { Feedback, Proposed } from "./proposed.ts";
import { type Job, type Pending, withJob } from "./record.ts";
import { descriptionId, descriptionOf, openedText, titleOf } from "./wording.ts";

/** Each start costs money, and what fails this often will not mend by itself. */
const MAX_STARTS = 4;

/** One revision can answer the review and CI together, but some checks never finish. */
const WAIT_FOR_CHECKS = HOUR;
const LATE_HINT = "The maintainer's hint came after the patch was written.";

/** The next step of a job: a patch, its push and its pull request, and then revisions. */
export function jobPlan(facts: FixFacts, job: Job): Plan {
  const { issue, proposed, now } = facts;
  if (proposed) return revising(facts, job, proposed);
  if (issue.state !== "open") return working(endEffect(job, "The issue was closed."));
  if (facts.goneBranch)
    return working(giveUpEffect(job, undefined, `The branch ${facts.goneBranch} no longer exists.`));
  const first = (): Plan => {
    if (job.pending) return pushing(facts, job, job.pending, undefined);
    if (!job.pushed) return attempting(facts, job, [], undefined);
    const body = descriptionOf(job, job.pushed, facts.startsCi);
    const open: Effect = {
      kind: "open",
      job,
      title: titleOf(job.pushed),
      body,
      reason: "The patch passed its checks.",
    };
    return sending(facts, job, ...noteDescription(job, body), ...oweNews(job), open);
  };
  return waiting(facts.holdsLease ? { ...job, claim: undefined } : job, now) ?? first();
}

/** The plan for a job whose pull request is open. */
function revising(facts: FixFacts, job: Job, proposed: Proposed): Plan {
  const { policy, now } = facts;
  const { pull } = proposed;
  const left = job.lateHint ? [...proposed.left, { key: job.lateHint, text: LATE_HINT }] : proposed.left;
  const { pushed, pending } = job;
  const idle = (reason: string, dueAt?: Date): Plan => ({ state: "proposed", reason, effects: [], dueAt });
  if (!pushed)
    return working(endEffect(job, `Pull request ${pull.number} is open for it already.`, pull.number));
  if (job.owesNews) return working(tellNews(job, pull));
  // Just after a push the forge may still show the old head, so this ends nothing.
  if (pull.head !== pushed.commit)
    return idle(
      "Its head is not Reeve's last commit, and Reeve pushes over nobody's work.",
      nextLook(pushed.at, now),
    );
  if (proposed.isHeld) return idle("A person has taken it in hand.");
  if (!may(policy, "fix")) return idle("The policy lets Reeve push nothing.");

  const body = descriptionOf(job, pushed, facts.startsCi);
  if (job.descriptions.includes(descriptionId(pull.body)) && descriptionId(pull.body) !== descriptionId(body))
    return working(...noteDescription(job, body), {
      kind: "describe",
      pull: pull.number,
      body,
      reason: "The patch has changed.",
    });
  if (pending && pull.base === job.base.branch)
    return waiting(job, now) ?? pushing(facts, job, pending, pull.number);

  if (proposed.isBeingReviewed) return idle("It waits for its review.", nextLook(pushed.at, now));
  if (!pending && left.every(({ key }) => job.addressed.includes(key)))
    return idle("Nothing new is left for an edit to mend.");
  if (pull.base !== job.base.branch)
    return working(giveUpEffect(job, pull.number, `Its target is no longer ${job.base.branch}.`));
  const patience = new Date(Date.parse(pushed.at) + WAIT_FOR_CHECKS);
  if (proposed.hasRunningChecks && patience > now)
    return idle("It waits for its checks.", nextLook(pushed.at, now));
  if (job.revisions >= policy.fix.maxRevisions) {
    const why = `It has had the ${count(job.revisions, "revision")} that \`fix.maxRevisions\` allows.`;
    return working(giveUpEffect(job, pull.number, why));
  }
  return waiting(job, now) ?? attempting(facts, job, left, pull.number);
}

/** Reviews and checks finish soon after a push, so the looks grow rarer with time. */
function nextLook(pushedAt: string, now: Date): Date {
  return new Date(now.getTime() + Math.max((now.getTime() - Date.parse(pushedAt)) / 10, MINUTE / 2));
}

/** Where the policy holds the writes back, the job ends: a write that is held back is never sent later. */
function sending({ policy }: JobFacts, job: Job, ...effects: Effect[]): Plan {
  return may(policy, "fix")
    ? working(...effects)
    : working(...effects, endEffect(job, "The policy lets Reeve push nothing."));
}

export function pushing(facts: JobFacts, job: Job, pending: Pending, pull: number | undefined): Plan {
  return sending(facts, job, { kind: "push", job, pending, pull, reason: "The patch passed its checks." });
}

export function attempting(facts: JobFacts, job: Job, left: Feedback[], pull: number | undefined): Plan {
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
  return working(giveUpEffect(job, pull, why));
}

/** Noted before it is written, so that no crash makes Reeve take its own description for a person's. */
function noteDescription(job: Job, body: string): Effect[] {
  const id = descriptionId(body);
  const update = withJob(job, ({ descriptions }) => ({ descriptions: [...descriptions, id] }));
  return job.descriptions.includes(id)
    ? []
    : [{ kind: "note", update, reason: "To tell its own description from a person's." }];
}

/** Noted before the pull request is opened, so that no crash loses the news. */
function oweNews(job: Job): Effect[] {
  const update = withJob(job, () => ({ owesNews: true }));
  return job.owesNews ? [] : [{ kind: "note", update, reason: "The issue is to hear of its fix." }];
}

function tellNews(job: Job, pull: PullRequest): Effect {
  const notice = {
    id: `opened-${pull.number}`,
    on: job.issue.number,
    onKind: "issue" as const,
    text: openedText(pull),
  };
  const told = withJob(job, () => ({ owesNews: undefined }));
  return {
    kind: "note",
    update: (record) => ({ ...told(record), notice }),
    reason: "Its pull request is open.",
  };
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
