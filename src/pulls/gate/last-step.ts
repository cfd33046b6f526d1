import { type Remedy, type Unmet, wait } from "../../domain/condition.ts";
import { may } from "../../policy/abilities.ts";
import type { PullFacts } from "../facts.ts";
import { refusalOf } from "../refusals.ts";
import { MEND_POLICY } from "./review-remedies.ts";

const step = (why: string, remedy: Remedy) =>
  wait("merge", why, { priority: "P3", order: "last", ...remedy });

/** What is left once nothing holds it: the merge itself. */
export function lastStep(facts: PullFacts): Unmet {
  const { snapshot, record, setup } = facts;
  if (snapshot.queue.entry) return step("It is in the merge queue.", { move: "forge" });
  if (!may(setup.policy, "merge"))
    return step("Ready for a maintainer to merge.", { move: "maintainer", task: "merge" });
  const fault = !record.pendingMerge && whyMergeFailed(facts);
  if (fault) return step(fault.why, { move: "maintainer", task: "fault", cure: fault.cure });
  return step("Nothing stands in its way, so Reeve merges it.", {
    move: record.pendingMerge ? "forge" : "reeve",
  });
}

/** It stops a merge whatever the gate says. */
export function brokenPolicy({ setup: { fault } }: PullFacts): Unmet[] {
  if (!fault) return [];
  const why = `Nothing merges while the policy is broken. ${fault.message}`;
  return [step(why, { move: "maintainer", task: "fault", cure: MEND_POLICY, order: "first" })];
}

function whyMergeFailed(facts: PullFacts) {
  const refusal = refusalOf(facts, "merge");
  if (refusal)
    return {
      why: "The forge refused the merge at the last attempt; Reeve will try again.",
      cure: refusal.reason,
    };
  const last = facts.record.attempts.lastMerge;
  return (
    last?.commit === facts.pull.head &&
    last.failure !== undefined && {
      why: "The merge did not go through; Reeve will try again.",
      cure: last.failure,
    }
  );
}
