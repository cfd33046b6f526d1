import { may } from "../policy/abilities.ts";
import { count } from "../text/words.ts";
import { type Effect, type Plan, working } from "./effects.ts";
import { endEffect, giveUpEffect } from "./endings.ts";
import type { Left } from "./left.ts";
import type { FixFacts } from "./observe.ts";
import { type Job, withJob } from "./record.ts";
import { descriptionId } from "./wording.ts";

/** Each start costs money, and what fails this often will not mend by itself. */
const MAX_STARTS = 4;

/** What is not sent now is never sent later. */
export function sending({ policy }: FixFacts, job: Job, ...effects: Effect[]): Plan {
  return may(policy, "fix")
    ? working(...effects)
    : working(...effects, endEffect(job, "The policy lets Reeve push nothing."));
}

export function pushing(facts: FixFacts, job: Job, pending: NonNullable<Job["pending"]>): Plan {
  const pull = facts.proposed?.pull.number;
  return sending(facts, job, { kind: "push", job, pending, pull, reason: "The patch passed its checks." });
}

export function attempting(facts: FixFacts, job: Job, left: Left[], pull: number | undefined): Plan {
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
export function noting(job: Job, body: string): Effect[] {
  const id = descriptionId(body);
  const update = withJob(job, ({ descriptions }) => ({ descriptions: [...descriptions, id] }));
  return job.descriptions.includes(id)
    ? []
    : [{ kind: "note", update, reason: "To tell its own description from a person's." }];
}
