import { comesFrom, isFromAuthorsFork, type Repository } from "../domain/pull.ts";
import type { Policy } from "../policy/schema.ts";
import { finishedOf, NO_PROOF, nextPiece } from "../proof/pieces.ts";
import { isAdmitted } from "./admission.ts";
import { commandFor } from "./commands/command.ts";
import type { Effect } from "./effects.ts";
import type { Case, PullFacts } from "./facts.ts";
import type { Inspection, PullRecord, StoredProof } from "./record.ts";
import type { ReviewState } from "./review-state.ts";

/**
 * Whether its code may run in the sandbox. A maintainer's `/reeve review` has it read, and lets nobody in.
 * Anyone can open a pull request from anyone's fork, whose owner can then push to it.
 */
export function mayRun(item: Omit<Case, "record">, policy: Policy, repository: Repository): boolean {
  return isAdmitted(item, policy) && (isFromAuthorsFork(item.pull) || comesFrom(item.pull, repository));
}

export function proofDue(
  facts: PullFacts,
  { verdict, inspection, remedy, override, retryAt, setback }: ReviewState,
): Effect | undefined {
  if (!facts.mayRunTests || !verdict || !inspection || remedy || override) return undefined;
  // The review is still to come.
  if (retryAt && !verdict.review) return undefined;
  const stored = startingPoint(facts.record, inspection);
  const piece = nextPiece(verdict, stored.shown, facts.model !== undefined && !setback);
  const reason = "Tests can show more than a reading does.";
  return piece && { kind: "prove", piece, stored, reviewUsage: verdict.review?.usage, reason };
}

function startingPoint(record: PullRecord, { code, subject }: Inspection): StoredProof {
  const { proof } = record;
  const request = commandFor(record, "review", subject)?.id;
  if (proof?.code === code)
    return request && request !== proof.request
      ? { ...proof, request, shown: finishedOf(proof.shown) }
      : proof;
  const earlier = (proof?.shown.findings ?? []).filter(({ test }) => test);
  return { code, request, earlier, shown: NO_PROOF };
}
