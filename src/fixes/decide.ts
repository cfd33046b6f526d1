import { type Effect, type Plan, working } from "./effects.ts";
import { endEffect } from "./endings.ts";
import { intake } from "./intake.ts";
import { jobPlan } from "./job-plan.ts";
import type { FixFacts, JobFacts } from "./observe.ts";
import { type FixRecord, type Notice, pushedAs } from "./record.ts";
import { CALLED_OFF, noticeTopic } from "./wording.ts";

/** Pure: the same facts always give the same plan. */
export function decide(facts: FixFacts): Plan {
  return withNotices(facts, () => planFor(facts));
}

/** What is still to be said comes before any other step. */
export function withNotices(facts: JobFacts, otherwise: () => Plan): Plan {
  const { notice } = facts.record;
  const plan = notice ? telling(facts, notice) : otherwise();
  return { ...plan, effects: [...duplicates(facts), ...plan.effects] };
}

function planFor(facts: FixFacts): Plan {
  const { record, order, proposed } = facts;
  const { job } = record;
  if (job && proposed && proposed.pull.state !== "open") {
    const { number, state } = proposed.pull;
    const until = state === "closed" ? "reopened" : undefined;
    return working(endEffect(job, `Pull request ${number} was ${state}.`, number, until));
  }
  if (facts.isReopened)
    return working({
      kind: "note",
      update: unshelved,
      action: "go on",
      reason: "Its pull request is open again.",
    });
  if (job?.pending && facts.landedAs) {
    const update = pushedAs(job, facts.landedAs, facts.now);
    return working({ kind: "note", update, reason: "The patch is on its branch." });
  }
  if (job && facts.isCalledOff)
    return working(endEffect(job, CALLED_OFF, proposed?.pull.number, proposed && "asked"));
  if (order) return working(intake(facts, order));
  return job ? jobPlan(facts, job) : restingPlan(record);
}

export function restingPlan({ ending }: FixRecord): Plan {
  return {
    state: ending ? "ended" : "none",
    reason: ending?.why ?? "No maintainer has asked for a fix.",
    effects: [],
  };
}

function unshelved(record: FixRecord): FixRecord {
  const { job, shelved } = record;
  return job || !shelved ? record : { ...record, job: shelved.job, shelved: undefined, ending: undefined };
}

function telling({ said }: JobFacts, notice: Notice): Plan {
  const reason = "Whoever asked for the fix should hear how it stands.";
  const done: Effect = {
    kind: "note",
    update: (record) => (record.notice?.id === notice.id ? { ...record, notice: undefined } : record),
    reason,
  };
  const isSaid = said.some(({ topic }) => topic === noticeTopic(notice.id));
  return isSaid ? working(done) : working({ kind: "tell", notice, reason }, done);
}

function duplicates({ said }: JobFacts): Effect[] {
  const seen = new Set<string>();
  return said.flatMap(({ id, topic }): Effect[] => {
    const isSecond = topic.startsWith(noticeTopic("")) && seen.has(topic);
    seen.add(topic);
    return isSecond ? [{ kind: "remove-comment", id, reason: "One is enough." }] : [];
  });
}
