import { unmet } from "../domain/condition.ts";
import { isRateLimit, ServiceError } from "../domain/errors.ts";
import { isPlainProse } from "../domain/prose.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { rememberedResults } from "./check-results.ts";
import type { Evidence, PullFacts } from "./facts.ts";
import { reportedChecks } from "./gate/checks.ts";
import { hasFailed, hasPassed, headChecks } from "./gate/ci.ts";
import { reviewStateOf } from "./review-state.ts";
import { isLasting } from "./stack.ts";
import { isStoreLost } from "./store-loss.ts";
import { readTrain } from "./train/boarding.ts";
import { rivalUpdate } from "./update-line.ts";

const checkFactsOf = ({ snapshot, identity, setup }: PullFacts) => ({
  snapshot,
  identity,
  policy: setup.policy,
});

/** It takes several requests, so it is read only once nothing but a person could make it moot. */
function needsEvidence(facts: PullFacts): boolean {
  const { decision, due } = reviewStateOf(facts, facts);
  return (
    facts.pull.state === "open" &&
    decision === "approve" &&
    !due &&
    facts.snapshot.checks !== undefined &&
    !unmet(reportedChecks(checkFactsOf(facts))).some(({ move }) => move === "ci")
  );
}

export type EvidenceRead = Pick<PullFacts, "evidence" | "isUpdateLocked" | "train"> & {
  fault?: ServiceError;
};

/** Adds what only the gate needs. The loop hands in a `read` that remembers. */
export async function withEvidence(
  repo: RepoContext,
  facts: PullFacts,
  read: typeof readEvidence | undefined,
): Promise<PullFacts> {
  const isLost = facts.isStoreLost ?? (await isStoreLost(repo));
  return { ...facts, isStoreLost: isLost, ...(needsEvidence(facts) && (await read?.(repo, facts))) };
}

/** A fault is handed back, since it holds only the merge: the verdict can still be published. */
export async function readEvidence(repo: RepoContext, facts: PullFacts): Promise<EvidenceRead> {
  try {
    const rival = await rivalUpdate(repo, facts.pull);
    const evidence = { ...(await evidenceOf(repo, facts)), mustYield: rival?.isRepeat ?? false };
    return { evidence, isUpdateLocked: rival !== undefined, train: await readTrain(repo, facts) };
  } catch (fault) {
    if (!(fault instanceof ServiceError) || isRateLimit(fault)) throw fault;
    return { evidence: { fault: await repo.wiring.mask(fault.message) }, fault };
  }
}

async function evidenceOf({ wiring }: RepoContext, facts: PullFacts): Promise<Omit<Evidence, "mustYield">> {
  const { ci, merges, pulls, repository } = wiring.forge;
  if (!ci)
    throw new ServiceError({ message: "This forge does not tell what CI has tested.", transient: false });
  const { pull, record, setup } = facts;
  const history = await ci.history(pull);
  const { mergeBase, isBehind } = history.holdsTip
    ? { mergeBase: pull.baseCommit, isBehind: false }
    : await ci.divergence(pull, (path) => !isPlainProse(path));
  const holdsTip = mergeBase === pull.baseCommit;
  const mayHaveInherited = !holdsTip && headChecks(checkFactsOf(facts)).some(hasFailed);
  const remembered = rememberedResults(record).filter(({ head }) => head !== pull.head);
  const updated = [...(record.inspection?.updatedFrom ?? []), ...(record.update ? [record.update.head] : [])];
  const lastUpdated = record.inspection?.updatedFrom?.at(-1);
  // An update that changed the patch carries no approval over, and owes the same checks.
  const asked = record.update?.head;
  const mayFollow = !lastUpdated && asked !== undefined && asked !== pull.head;
  const follows = async () =>
    merges?.updatesByRebase ? mergeBase === record.update?.onto : (await ci.parents(pull.head))[0] === asked;
  const before = mayFollow && (await follows()) ? asked : lastUpdated;
  return {
    ...history,
    holdsTip,
    isOwnUpdate: lastUpdated !== undefined,
    earlierHeads: [...history.earlierHeads, remembered],
    passedBeforeUpdate: [
      ...remembered.filter(({ head }) => head && updated.includes(head)),
      // A check may have reported there only after the update.
      ...(before ? await ci.checks(before) : []),
    ].filter(hasPassed),
    isBehind,
    isOnlyProse: reviewStateOf(facts, facts).inspection?.isOnlyProse ?? false,
    mergeBaseChecks: mayHaveInherited && mergeBase ? await ci.checks(mergeBase) : [],
    targetsOwnPull: isLasting(pull.base, repository, setup.policy)
      ? undefined
      : await pulls.newestFrom(pull.base),
  };
}
