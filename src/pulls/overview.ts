import { isDeepStrictEqual } from "node:util";
import { informedReader } from "../comments/informed.ts";
import type { Condition } from "../domain/condition.ts";
import { isVerdictName } from "../domain/own.ts";
import { brief } from "../engine/overview/brief.ts";
import type { PullOverview } from "../engine/overview/schema.ts";
import { count } from "../text/words.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import { statementsOf } from "./gate/objections.ts";
import type { Judgement } from "./judgement.ts";
import { pullNeed } from "./need.ts";
import { assess } from "./status/assess.ts";

const MAX_BLOCKERS = 10;
const MAX_PARTS = 20;
const WORST_FIRST: Condition["state"][] = ["block", "wait", "pass"];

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
    return {
      ...named,
      decision: decided?.decision ?? null,
      reason,
      hold: null,
      need: null,
      gate: null,
      readiness: null,
    };
  }
  const { decision, reason, hold = null } = judgement.reviewState;
  const need = pullNeed(facts, judgement);
  return {
    ...named,
    decision,
    reason: brief(reason),
    hold,
    need: need ? { ...need, why: brief(need.why) } : null,
    gate: pruned(judgement.gate),
    readiness: readinessOf(facts),
  };
}

function readinessOf({ snapshot, identity, writers, setup, record }: PullFacts): PullOverview["readiness"] {
  const statements = statementsOf({ snapshot, identity, writers, policy: setup.policy });
  const read = informedReader(statements, record.comments?.readings ?? {});
  const report = assess(
    { state: snapshot, source: "forge", viewer: identity.self, insiders: writers },
    { policy: setup.policy.readiness, merge: setup.policy.merge, read },
  ).report;
  // "Wait for Reeve's check" would be poor advice here, beside the very reason for that check.
  const blockers = report.blockers.filter(({ source }) => !isVerdictName(source));
  const listed = blockers.slice(0, MAX_BLOCKERS).map(({ priority, source, problems, cure }) => ({
    priority,
    source: brief(source),
    text: brief(problems.map(({ text }) => text).join(" ")),
    cure: brief(cure),
  }));
  return { priority: report.priority, blockers: listed, unlisted: blockers.length - listed.length };
}

function pruned({ rule, state, why, parts = [] }: Condition): Condition {
  const node = { rule: brief(rule), state, why: brief(why) };
  if (parts.length === 0) return node;
  const sorted = WORST_FIRST.flatMap((wanted) => parts.filter((part) => part.state === wanted));
  const kept = sorted.slice(0, MAX_PARTS).map(pruned);
  const worstOfRest = sorted[MAX_PARTS];
  if (!worstOfRest) return { ...node, parts: kept };
  const rest = `And ${count(parts.length - MAX_PARTS, "more condition")}.`;
  return { ...node, parts: [...kept, { rule: "more", state: worstOfRest.state, why: rest }] };
}
