import { unmet } from "../../domain/condition.ts";
import { isRateLimit, ServiceError } from "../../domain/errors.ts";
import { isPlainProse } from "../../domain/prose.ts";
import { checksPassed } from "../../gate/checks.ts";
import { hasFailed, headChecks } from "../../gate/ci.ts";
import type { Evidence } from "../../gate/facts.ts";
import type { Steward } from "../steward.ts";
import type { PullFacts } from "./facts.ts";
import { isLasting } from "./stack.ts";
import { standingOf } from "./standing.ts";
import { isAnothersTurn } from "./update-line.ts";

const checkFactsOf = ({ snapshot, identity, setup }: PullFacts) => ({
  snapshot,
  identity,
  policy: setup.policy,
});

/** It takes several requests, so it is read only once nothing but a person could make it moot. */
export function needsEvidence(facts: PullFacts): boolean {
  const { decision, due } = standingOf(facts, facts);
  return (
    facts.pull.state === "open" &&
    decision === "approve" &&
    !due &&
    !unmet(checksPassed(checkFactsOf(facts))).some(({ needs }) => needs === "ci")
  );
}

export type EvidenceRead = Pick<PullFacts, "evidence" | "isAnothersTurn"> & { fault?: ServiceError };

/** A fault is handed back, since it holds only the merge: the verdict can still be published. */
export async function readEvidence(steward: Steward, facts: PullFacts): Promise<EvidenceRead> {
  try {
    return {
      evidence: await evidenceOf(steward, facts),
      isAnothersTurn: await isAnothersTurn(steward, facts.pull),
    };
  } catch (fault) {
    if (!(fault instanceof ServiceError) || isRateLimit(fault)) throw fault;
    return { evidence: { fault: await steward.wiring.mask(fault.message) }, fault };
  }
}

async function evidenceOf({ wiring }: Steward, facts: PullFacts): Promise<Evidence> {
  const { ci, proposals, repository } = wiring.forge;
  const { pull, setup } = facts;
  const { holdsTip, ...history } = await ci.history(pull);
  const { mergeBase, isBehind } = holdsTip
    ? { mergeBase: pull.baseCommit, isBehind: false }
    : await ci.divergence(pull, (path) => !isPlainProse(path));
  const mayHaveInherited = isBehind && headChecks(checkFactsOf(facts)).some(hasFailed);
  return {
    ...history,
    isBehind,
    isOnlyProse: standingOf(facts, facts).inspection?.isOnlyProse ?? false,
    mergeBaseChecks: mayHaveInherited && mergeBase ? await ci.checks(mergeBase) : [],
    targetsOwnPull: isLasting(pull.base, repository, setup.policy)
      ? undefined
      : await proposals.find(pull.base),
  };
}
