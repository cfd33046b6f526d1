import type { Model } from "../adapters/model/port.ts";
import { dollarsFor, priceForCaps } from "../adapters/model/prices.ts";
import type { Sandbox } from "../adapters/sandbox/port.ts";
import { budgeted } from "../budget/budgeted.ts";
import type { Proof } from "../domain/proof.ts";
import { addUsage, NO_USAGE, type Usage } from "../domain/review.ts";
import type { Result } from "../engine/loop.ts";
import { type Piece, withUnfinished } from "../proof/pieces.ts";
import { provePiece } from "../proof/prove.ts";
import { checkText, faultText, reproductionText } from "../proof/wording.ts";
import { codeId } from "../review/patch-id.ts";
import type { Step } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import type { Tools } from "./inspect-step.ts";
import { inspect } from "./inspect-step.ts";
import { inTurn, isSandboxFull } from "./proof-turns.ts";
import { type PullRecord, pullRecord } from "./record.ts";

const CUT_SHORT = "The work was begun, and has given no result.";

type Proving = Step & { kind: "prove" };

export async function prove(step: Proving, facts: PullFacts, tools: Tools): Promise<Result<PullRecord>> {
  const { proofSandbox: sandbox } = tools;
  if (!sandbox) throw new Error("a test run was planned with no sandbox");
  // Another pull request has taken the last turn since this was planned.
  if (isSandboxFull(tools)) return { update: (record) => record, notes: [] };
  return inTurn(sandbox, () => proveIn(sandbox, step, facts, tools));
}

async function proveIn(
  sandbox: Sandbox,
  { piece, stored, reviewUsage = NO_USAGE }: Proving,
  facts: PullFacts,
  tools: Tools,
): Promise<Result<PullRecord>> {
  const { pull } = facts;
  const { forge, models } = tools;
  const change = await tools.change();
  if (codeId(change.diff) !== stored.code) return inspect(facts, tools);

  // Stored first, so that a run which dies here is not paid for again, nor dies of the same tests at each start.
  const begun = { ...stored, shown: withUnfinished(stored.shown, piece, CUT_SHORT) };
  await pullRecord(tools, pull.number).amend((record) => ({ ...record, proof: begun }));
  await tools.store.flush?.();

  const { usage, ...made } = await provePiece(
    piece,
    { ...stored.shown, usage: NO_USAGE },
    {
      ...tools,
      change,
      sandbox,
      sources: forge.files.sources(pull.head),
      unpack: (folder) => forge.files.unpack(pull.head, folder),
      model: models && withinBudget(models.main, addUsage(reviewUsage, stored.shown.usage), facts, tools),
      earlier: stored.earlier,
    },
  );
  const shown = { ...made, usage: addUsage(stored.shown.usage, usage) };
  return {
    update: (record) => ({ ...record, proof: { ...stored, shown }, usage: addUsage(record.usage, usage) }),
    notes: [
      {
        key: `prove:${stored.code}:${piece.of === "tests" ? "tests" : piece.finding.id}`,
        action: piece.of === "tests" ? "run the fix's tests" : `reproduce finding ${piece.finding.id}`,
        reason: reasonOf(piece, shown),
        ...(shown.fault === undefined
          ? { outcome: "done" }
          : { outcome: "failed", detail: faultText(shown.fault) }),
        ...(usage.calls > 0 && { usage }),
      },
    ],
  };
}

/** Proof gets what the review has left of `dollarsPerReview`. */
function withinBudget(model: Model, spent: Usage, { pull, setup }: PullFacts, tools: Tools): Model {
  const { budget } = setup.policy;
  const dollars =
    spent.costUsd ??
    dollarsFor(priceForCaps(model), { input: spent.inputTokens, output: spent.outputTokens });
  return budgeted(model, {
    ...tools,
    budget: { ...budget, dollarsPerReview: Math.max(budget.dollarsPerReview - dollars, 0) },
    capName: `\`budget.dollarsPerReview\` ($${budget.dollarsPerReview})`,
    author: pull.author,
    isStranger: false,
    item: pull.number,
    purpose: "review",
  });
}

function reasonOf(piece: Piece, { tests = [], findings }: Proof): string {
  const told =
    piece.of === "tests" ? tests.map((check) => checkText(check)) : findings.slice(-1).map(reproductionText);
  return told.join(" ") || "It has no new tests beside a fix.";
}
