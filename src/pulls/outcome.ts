import { isSameAccount } from "../domain/account.ts";
import { isRateLimit } from "../domain/errors.ts";
import { hasLabel } from "../domain/labels.ts";
import { signAt } from "../domain/pull-sign.ts";
import type { Result } from "../engine/loop.ts";
import { classify } from "../review/classify.ts";
import { digest } from "../text/digest.ts";
import type { PullOutcome } from "../trust/history.ts";
import { reopenLedger } from "../trust/open.ts";
import { revertsIn } from "../trust/reverts.ts";
import type { Effect, Step } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import type { Tools } from "./inspect-step.ts";
import { measure } from "./measures.ts";
import { releaseLocksOf } from "./merge.ts";
import type { PullRecord } from "./record.ts";
import { watchMerge } from "./watched-merges.ts";

/** Keeps the author's ledger in step with how the pull request ended, or with its being open again. */
export function outcomeEffects(facts: PullFacts): Effect[] {
  // Its merge was counted before it was pruned, from measures that are now gone.
  if (facts.record.totals && facts.record.outcome) return [];
  const outcome = outcomeOf(facts);
  const key = outcome && digest(outcome);
  if (key === facts.record.outcome) return [];
  return [{ kind: "outcome", outcome, key, reason: outcome ? REASONS[outcome.result] : "It was reopened." }];
}

const REASONS: Record<PullOutcome["result"], string> = {
  merged: "It was merged.",
  rejected: "It was closed as spam, malicious or out of scope.",
  declined: "A maintainer closed it with objections standing.",
  dropped: "It was closed for no fault that Reeve knows of.",
};

function outcomeOf(facts: PullFacts): PullOutcome | undefined {
  const { pull, snapshot, record } = facts;
  if (pull.state === "open") return undefined;
  const { measures } = record.inspection ?? {};
  return {
    number: pull.number,
    at: snapshot.ending?.at ?? pull.updatedAt,
    result: resultOf(facts),
    category: record.inspection?.category ?? "other",
    lines: isMeasured(facts) ? (measures?.realLines ?? 0) : 0,
    isSensitive: (measures?.sensitivePaths.length ?? 0) > 0,
    commit: snapshot.ending?.commit,
  };
}

/** A large change that was swapped for a small one just before the merge must not be paid for. */
function isMeasured({ pull, record: { inspection } }: PullFacts): boolean {
  return inspection?.subject.head === pull.head && inspection.subject.base === pull.base;
}

/** Measures what merged before Reeve had read it. If the forge no longer shows that, it counts with no lines. */
async function measured(outcome: PullOutcome, facts: PullFacts, tools: Tools): Promise<PullOutcome> {
  if (outcome.result !== "merged" || isMeasured(facts)) return outcome;
  try {
    const change = await tools.change();
    const { realLines, sensitivePaths } = await measure(change, facts.setup);
    return {
      ...outcome,
      category: classify(change),
      lines: realLines,
      isSensitive: sensitivePaths.length > 0,
    };
  } catch (error) {
    if (isRateLimit(error)) throw error;
    return outcome;
  }
}

/** Only a judgement counts against an author: a failed review, a stale bot or a change of mind does not. */
function resultOf({ pull, snapshot, record, reopenedByMaintainer }: PullFacts): PullOutcome["result"] {
  if (pull.state === "merged") return "merged";
  const decision = record.decided?.subject.head === pull.head ? record.decided.decision : undefined;
  if (hasLabel(pull.labels, "spam") || (decision === "close" && !reopenedByMaintainer)) return "rejected";
  const by = snapshot.ending?.by ?? null;
  const isByMaintainer = by !== null && !by.isBot && !isSameAccount(by, pull.author);
  return isByMaintainer && decision === "request-changes" ? "declined" : "dropped";
}

export async function recordOutcome(
  step: Effect & Step & { kind: "outcome" },
  facts: PullFacts,
  wiring: Tools,
): Promise<Result<PullRecord>> {
  const { pull, snapshot, isFix, isRevert, reopenedByMaintainer } = facts;
  const { outcome, key, reason } = step;
  const ledger = reopenLedger(wiring);
  // An author must not shed a penalty by reopening, pushing and closing.
  const isKept =
    (!outcome || outcome.result === "dropped") && snapshot.reopenedBy.length > 0 && !reopenedByMaintainer;
  // What Reeve wrote says nothing of the account that Reeve runs under.
  if (pull.author && !isFix && !isRevert && !isKept)
    await (outcome
      ? ledger.record(pull.author, await measured(outcome, facts, wiring), pull.head)
      : ledger.retract(pull.author, pull.number));
  if (outcome?.result === "merged") {
    await releaseLocksOf(wiring, pull.number);
    await watchMerge(facts, wiring);
    const by = { number: outcome.number, commit: outcome.commit };
    await ledger.addReverts(
      revertsIn(`${pull.title}\n\n${pull.body}`, ledger.slug, outcome.at, by, signAt(pull.url)),
    );
  }
  const change = outcome ? `count it as ${outcome.result} for trust` : "take it out of the trust ledger";
  const action = isKept ? "leave the trust ledger as it is" : change;
  return {
    update: (record) => ({ ...record, outcome: key }),
    notes: [{ key: `outcome:${key}`, action, reason, outcome: "done" }],
  };
}
