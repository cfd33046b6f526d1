import type { Change } from "../../domain/change.ts";
import { digest } from "../../domain/digest.ts";
import { addUsage } from "../../domain/review.ts";
import { classify } from "../../review/classify.ts";
import { labelsFor } from "../../review/labels.ts";
import { reviewWithModel } from "../../review/model/review.ts";
import { codeId, patchId } from "../../review/patch-id.ts";
import { runRules } from "../../review/rules/run.ts";
import { verdictOf } from "../../review/verdict.ts";
import { count } from "../../text/words.ts";
import { meansOf } from "../backoff.ts";
import { budgeted } from "../budget/budgeted.ts";
import type { Note, Result } from "../loop.ts";
import type { Wiring } from "../steward.ts";
import type { Effect, Step } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import { objectionsAt } from "./objections.ts";
import {
  type CommandEntry,
  commandFor,
  type Inspection,
  isSameSubject,
  type PullRecord,
  type ReviewEntry,
  subjectOf,
} from "./record.ts";
import { isObjection, reviewKey, withReview } from "./reviews.ts";

type Tools = Wiring & { change: () => Promise<Change> };

export async function takeStep(
  step: Effect & Step,
  facts: PullFacts,
  tools: Tools,
): Promise<Result<PullRecord>> {
  switch (step.kind) {
    case "note-commands":
      return {
        update: (record) => ({
          ...record,
          seen: step.seen,
          commands: withCommands(record.commands, step.commands),
        }),
        notes: step.commands.map(commandNote),
      };
    case "note":
      return { update: (record) => ({ ...record, ...step.fields }), notes: [] };
    case "inspect":
      return inspect(facts, tools);
    case "review":
      return review(step.inspection, facts, tools);
  }
}

/** Another run may have judged a command first. Its judgement stands. */
function withCommands(known: CommandEntry[], judged: CommandEntry[]): CommandEntry[] {
  const ids = new Set(known.map(({ id }) => id));
  return [...known, ...judged.filter(({ id }) => !ids.has(id))];
}

function commandNote({ id, name, by, refusal }: CommandEntry): Note {
  return {
    key: `command:${id}`,
    action: `/reeve ${name} from ${by}`,
    reason: refusal ? `Not taken: ${refusal}.` : "A maintainer gave it for this commit.",
    outcome: refusal ? "refused" : "done",
  };
}

async function inspect({ pull, setup }: PullFacts, tools: Tools): Promise<Result<PullRecord>> {
  const change = await tools.change();
  const { policy, guidance } = setup;
  const category = classify(change);
  const inspection: Inspection = {
    subject: subjectOf(pull),
    setupId: setup.inspectionId,
    baseCommit: pull.baseCommit,
    patch: patchId(change.diff),
    code: codeId(change.diff),
    category,
    labels: labelsFor(category, change.diff, policy.labels),
    findings: await runRules({ change, guidance, policy, mask: tools.mask }),
  };
  const reason = `Classified as ${category}; ${count(inspection.findings.length, "finding")}.`;
  return {
    update: (record) => ({ ...record, inspection, commands: stillCovering(record, inspection) }),
    notes: [{ key: `inspect:${digest(inspection)}`, action: "run the rules", reason, outcome: "done" }],
  };
}

/** A rewritten target branch changes the code with no push, and so with no new subject. */
function stillCovering(
  { commands, inspection: earlier }: PullRecord,
  { subject, code }: Inspection,
): CommandEntry[] {
  if (!earlier || !isSameSubject(earlier.subject, subject) || earlier.code === code) return commands;
  const refusal = "the target branch moved, and the change is no longer the same; look again, and repeat it";
  return commands.map((command) =>
    isSameSubject(command.subject, subject) ? { ...command, refusal } : command,
  );
}

async function review(inspection: Inspection, facts: PullFacts, tools: Tools): Promise<Result<PullRecord>> {
  const { setup, record } = facts;
  const { model, mask } = tools;
  if (!model) throw new Error("a review was planned with no model");
  const objections = objectionsAt(tools, inspection.subject.head);
  const earlier = (await objections.load()).value.reviews.find(({ code }) => code === inspection.code);
  if (earlier) return adopt(earlier);
  const change = await tools.change();
  // The target branch can move under an unchanged head, and give another patch than the rules read.
  if (patchId(change.diff) !== inspection.patch) return inspect(facts, tools);

  const { category, findings: ruleFindings } = inspection;
  const { guidance, policy } = setup;
  const { author, number: item } = facts.pull;
  const capped = budgeted(model, {
    ...tools,
    budget: policy.budget,
    author,
    isStranger: false,
    item,
    purpose: "review",
  });
  const result = await reviewWithModel({ change, category, guidance, policy, models: { main: capped, named: () => capped }, mask });
  const key = reviewKey(inspection, setup);
  const entry = {
    key,
    code: inspection.code,
    category,
    at: tools.now().toISOString(),
    attempts: (record.reviews.find((earlier) => earlier.key === key)?.attempts ?? 0) + 1,
    means: meansOf(model.name, policy),
    request: commandFor(record, "review", inspection.subject)?.id ?? null,
    review: result,
  };
  if (isObjection(entry))
    await objections.amend((known) => ({ ...known, reviews: withReview(known.reviews, entry) }));
  const { decision, reason } = verdictOf({ category, ruleFindings, review: result });
  return {
    update: (latest) => ({
      ...latest,
      reviews: withReview(latest.reviews, entry),
      usage: addUsage(latest.usage, result.usage),
    }),
    notes: [
      {
        key: `review:${key}`,
        action: `review with ${model.name}: ${decision}`,
        reason,
        outcome: result.failure ? "failed" : "done",
        usage: result.usage,
      },
    ],
  };
}

function adopt(entry: ReviewEntry): Result<PullRecord> {
  const reason = "The model has already objected to this commit, in another pull request.";
  return {
    update: (record) => ({ ...record, reviews: withReview(record.reviews, entry) }),
    notes: [{ key: `review:${entry.key}`, action: "take over an earlier review", reason, outcome: "done" }],
  };
}
