import { HOUR, MINUTE } from "../engine/backoff.ts";
import { may } from "../policy/abilities.ts";
import { count } from "../text/words.ts";
import { type Plan, working } from "./effects.ts";
import { endEffect, giveUpEffect } from "./endings.ts";
import { attempting, noting, pushing } from "./next-steps.ts";
import type { FixFacts } from "./observe.ts";
import type { Proposed } from "./proposed.ts";
import type { Job } from "./record.ts";
import { waiting } from "./setbacks.ts";
import { descriptionId, descriptionOf } from "./wording.ts";

/** One revision can answer the review and CI together, but some checks never finish. */
const WAIT_FOR_CHECKS = HOUR;
const LATE_HINT = "The maintainer's hint came after the patch was written.";

/** The plan for a job whose pull request is open. */
export function revising(facts: FixFacts, job: Job, proposed: Proposed): Plan {
  const { policy, now } = facts;
  const { pull } = proposed;
  const left = job.lateHint ? [...proposed.left, { key: job.lateHint, text: LATE_HINT }] : proposed.left;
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
  if (proposed.isHeld) return rests("A person has taken it in hand.");
  if (!may(policy, "fix")) return rests("The policy lets Reeve push nothing.");

  const body = descriptionOf(job, pushed, facts.startsCi);
  if (job.descriptions.includes(descriptionId(pull.body)) && descriptionId(pull.body) !== descriptionId(body))
    return working(...noting(job, body), {
      kind: "describe",
      pull: pull.number,
      body,
      reason: "The patch has changed.",
    });
  if (pending && pull.base === job.base.branch) return waiting(job, now) ?? pushing(facts, job, pending);

  if (proposed.isBeingReviewed) return rests("It waits for its review.", soon(pushed.at, now));
  if (!pending && left.every(({ key }) => job.addressed.includes(key)))
    return rests("Nothing new is left for an edit to mend.");
  if (pull.base !== job.base.branch)
    return working(giveUpEffect(job, pull.number, `Its target is no longer ${job.base.branch}.`));
  const patience = new Date(Date.parse(pushed.at) + WAIT_FOR_CHECKS);
  if (proposed.hasRunningChecks && patience > now)
    return rests("It waits for its checks.", soon(pushed.at, now));
  if (job.revisions >= policy.fix.maxRevisions) {
    const why = `It has had the ${count(job.revisions, "revision")} that \`fix.maxRevisions\` allows.`;
    return working(giveUpEffect(job, pull.number, why));
  }
  return waiting(job, now) ?? attempting(facts, job, left, pull.number);
}

/** The longer ago the push, the less is still moving. */
function soon(pushedAt: string, now: Date): Date {
  return new Date(now.getTime() + Math.max((now.getTime() - Date.parse(pushedAt)) / 10, MINUTE / 2));
}
