import { isDeepStrictEqual } from "node:util";
import { allOf, type Condition, cureOf, inWords, mostUrgentFirst, type Unmet } from "../domain/condition.ts";
import { brief } from "../domain/overview.ts";
import { count } from "../text/words.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import { concerns } from "./gate/holds.ts";
import type { Judgement } from "./judgement.ts";
import { needOf } from "./need.ts";
import type { PullOverview, StoredCondition } from "./overview-schema.ts";

const MAX_BLOCKERS = 10;
const MAX_PARTS = 20;
const WORST_FIRST: Condition["state"][] = ["block", "wait", "pass"];

/** Nothing holds one that has ended. */
export const ENDED = { hold: null, need: null, gate: null, readiness: null };

export function overviewEffects(facts: PullFacts, judgement: Judgement): Effect[] {
  const overview = overviewOf(facts, judgement);
  if (isDeepStrictEqual(overview, facts.record.overview)) return [];
  return [{ kind: "note", fields: { overview }, reason: "The dashboard reads only the store." }];
}

function overviewOf(facts: PullFacts, judgement: Judgement): PullOverview {
  const { title, url, author, createdAt, state, draft, base, head } = facts.pull;
  const named = {
    title: brief(title),
    url,
    author: author?.login ?? null,
    createdAt,
    state,
    isDraft: draft,
    base,
  };
  if (state !== "open") {
    // What has ended was decided under the policy of its day.
    const decided = facts.record.decided?.subject.head === head ? facts.record.decided : undefined;
    const reason = brief(decided?.reason ?? "It ended before Reeve had reviewed its last commit.");
    return { ...named, ...ENDED, decision: decided?.decision ?? null, reason };
  }
  const { decision, reason } = judgement.reviewState;
  const isShown = (part: Condition) => !("move" in part) || concerns(facts.setup.policy, part);
  const { gate, holds, next } = judgement;
  return {
    ...named,
    decision,
    reason: brief(reason),
    hold: null,
    move: next.move,
    need: needOf(facts, judgement),
    gate: pruned(allOf(gate.rule, "Every condition holds.", gate.parts?.filter(isShown) ?? [])),
    readiness: readinessOf(holds),
  };
}

function readinessOf(holds: Unmet[]): PullOverview["readiness"] {
  const blockers = holds.filter(({ priority }) => priority !== "P3").sort(mostUrgentFirst);
  const listed = blockers.slice(0, MAX_BLOCKERS).map((hold) => ({
    priority: hold.priority,
    // Its rule is named for what is missing, and "approved" would read as the verdict.
    source: hold.isVerdict && hold.source === hold.rule ? "review" : brief(hold.source),
    text: brief(hold.problems.map(({ text }) => text).join(" ")),
    cure: brief(cureOf(hold)),
  }));
  return {
    priority: blockers[0]?.priority ?? "P3",
    blockers: listed,
    unlisted: blockers.length - listed.length,
  };
}

function pruned(condition: Condition): StoredCondition {
  const { rule, state, parts = [] } = condition;
  const node = { rule: brief(rule), state, why: brief(inWords(condition)) };
  if (parts.length === 0) return node;
  const sorted = WORST_FIRST.flatMap((wanted) => parts.filter((part) => part.state === wanted));
  const kept = sorted.slice(0, MAX_PARTS).map(pruned);
  const worstOfRest = sorted[MAX_PARTS];
  if (!worstOfRest) return { ...node, parts: kept };
  const rest = `And ${count(parts.length - MAX_PARTS, "more condition")}.`;
  return { ...node, parts: [...kept, { rule: "more", state: worstOfRest.state, why: rest }] };
}
