import type { Forge } from "../adapters/forge/port.ts";
import type { Models } from "../adapters/model/port.ts";
import { budgetedPanel } from "../budget/budgeted.ts";
import { isRateLimit } from "../domain/errors.ts";
import { isOwnCheck } from "../domain/own.ts";
import { addUsage } from "../domain/review.ts";
import { modelSettingsHash } from "../engine/backoff.ts";
import type { Result } from "../engine/loop.ts";
import { storedLessons } from "../lessons/record.ts";
import { linkedIssues } from "../review/linked-issues.ts";
import { reviewWithModel } from "../review/model/review.ts";
import { patchId } from "../review/patch-id.ts";
import { verdictOf } from "../review/verdict.ts";
import { showsLostObjection } from "./check.ts";
import { commandFor } from "./commands/command.ts";
import { dismissalsIn, dismissedFindings } from "./commands/dismiss.ts";
import { discussionsOf } from "./discussion/for-review.ts";
import type { PullFacts } from "./facts.ts";
import type { Tools } from "./inspect-step.ts";
import { inspect } from "./inspect-step.ts";
import { keptReview } from "./kept-findings.ts";
import { keepObjections, objectionElsewhere } from "./objections.ts";
import type { Inspection, PullRecord, ReviewEntry } from "./record.ts";
import { covers, isFull, isProvisional, reviewSettingsHash, withReview } from "./reviews.ts";

export async function review(
  inspection: Inspection,
  facts: PullFacts,
  tools: Tools,
): Promise<Result<PullRecord>> {
  const { setup, record, pull } = facts;
  const { patch, code, category } = inspection;
  const elsewhere = await objectionElsewhere(tools, facts, code);
  if (elsewhere) {
    await keepObjections(tools, facts, elsewhere);
    return adopt(elsewhere);
  }
  const change = await tools.change();
  // The target branch can move under an unchanged head, and give another patch than the rules read.
  if (patchId(change.diff) !== patch) return inspect(facts, tools);

  const { guidance, policy } = setup;
  const request = commandFor(record, "review", inspection.subject);
  const settings = reviewSettingsHash(inspection, setup);
  const answered = record.reviews.filter((entry) => !isProvisional(entry));
  const last = answered.findLast((entry) => entry.code === code) ?? answered.at(-1);
  const whole = await reviewWithModel({
    change,
    category,
    guidance,
    policy,
    mask: tools.mask,
    models: withinBudget(facts, tools),
    sources: tools.forge.files.sources(pull.head),
    surroundings: await surroundingsOf(facts, tools.forge),
    earlier: last && {
      review: last.review,
      mayReuse: last.terms === settings && !isFull(request),
      codeChanged: last.code !== code,
    },
    discussions: discussionsOf(facts),
    dismissed: dismissedFindings(record),
    // They are no part of the settings' hash: a new lesson waits for the next review, and causes none.
    lessons: await storedLessons(tools),
    isFull: isFull(request),
    tier: facts.trust.mark === "blocked" ? "untrusted" : facts.trust.tier,
  });
  const result = keptReview(whole, last?.review);

  const entry: ReviewEntry = {
    patch,
    code,
    terms: settings,
    category,
    at: tools.now().toISOString(),
    attempts: (record.reviews.findLast((earlier) => covers(earlier, inspection, setup))?.attempts ?? 0) + 1,
    means: modelSettingsHash(facts.model, policy),
    request: request?.id ?? null,
    isContested:
      showsLostObjection(facts) ||
      record.reviews.some((earlier) => earlier.code === code && earlier.isContested),
    review: result,
  };
  await keepObjections(tools, facts, entry);
  const { decision, reason } = verdictOf({
    category,
    ruleFindings: inspection.findings,
    review: result,
    isDismissed: dismissalsIn(record),
  });
  const action = `review with ${result.model}: ${decision}`;
  return {
    canWait: decision === "approve",
    update: (latest) => ({
      ...latest,
      reviews: withReview(latest.reviews, entry),
      attempts: { ...latest.attempts, hasReadFailed: result.failure !== null },
      usage: addUsage(latest.usage, result.usage),
    }),
    notes: [
      {
        key: `review:${patch}:${settings}`,
        action,
        reason,
        outcome: result.failure ? "failed" : "done",
        usage: result.usage,
      },
    ],
  };
}

function adopt(entry: ReviewEntry): Result<PullRecord> {
  const reason = "The model has already objected to this code, in another pull request or an earlier push.";
  return {
    update: (record) => ({ ...record, reviews: withReview(record.reviews, entry) }),
    notes: [{ key: `adopt:${entry.code}`, action: "take over an earlier review", reason, outcome: "done" }],
  };
}

/** The operator's models, which from here on share one review's budget. */
export function withinBudget({ pull, setup }: PullFacts, tools: Tools): Models {
  const { models } = tools;
  if (!models) throw new Error("a call was planned with no model");
  return budgetedPanel(models, {
    ...tools,
    budget: setup.policy.budget,
    author: pull.author,
    isStranger: false,
    item: pull.number,
    purpose: "review",
  });
}

async function surroundingsOf(
  { pull, snapshot, identity }: PullFacts,
  forge: Pick<Forge, "files" | "issues">,
) {
  const issues = [];
  const linked = linkedIssues(pull);
  // Anyone can name an issue, and the review may quote it.
  const areHidden = linked.length > 0 && (await forge.issues?.areMembersOnly?.());
  for (const number of areHidden ? [] : linked) {
    // It may be a pull request, or gone. The review can do without it.
    const found = await forge.issues?.snapshot(number).catch((error: unknown) => {
      if (isRateLimit(error)) throw error;
    });
    if (found) issues.push(found.issue);
  }
  return {
    issues,
    failingChecks: (snapshot.checks ?? []).filter(
      (check) => check.state === "failed" && !isOwnCheck(check, identity),
    ),
  };
}
