import type { Models } from "../../adapters/model/port.ts";
import type { Sandbox, Unpack } from "../../adapters/sandbox/port.ts";
import { budgetedPanel } from "../../budget/budgeted.ts";
import type { Change, Guidance } from "../../domain/change.ts";
import type { Sources } from "../../domain/sources.ts";
import type { Verdict } from "../../domain/verdict.ts";
import type { Lesson } from "../../lessons/record.ts";
import type { Policy } from "../../policy/schema.ts";
import { NO_PROOF, nextPiece } from "../../proof/pieces.ts";
import { reviewChange } from "../../review/review.ts";
import type { Host } from "../host.ts";
import { maskFor } from "../output.ts";

export type ReviewRequest = {
  change: Change;
  /** The part of it that a model may see. Default: all. */
  shareable?: Pick<Change, "diff" | "readAfter">;
  /** The untracked files that are not in that part. */
  keptBack?: string[];
  sources?: Sources;
  guidance: Guidance;
  lessons?: Lesson[];
  policy: Policy;
  models: Models | undefined;
  /** With it and `sources`, tests are run once the review is done. */
  proving?: { sandbox: Sandbox; unpack: Unpack; now: () => Date; onStart(): void };
};

export type Reviewed = { verdict: Verdict; notSent: string[]; hasModel: boolean; isUnfinished: boolean };

/** Reviews a change under the budget of one review. It stores and posts nothing. */
export async function review(host: Pick<Host, "env">, request: ReviewRequest): Promise<Reviewed> {
  const { models, policy, change, sources, proving, keptBack = [] } = request;
  const mask = maskFor(host);
  const capped = models && budgetedPanel(models, { budget: policy.budget });
  const verdict = await reviewChange({ ...request, models: capped, mask });
  if (proving && sources && nextPiece(verdict, NO_PROOF, capped !== undefined)) {
    proving.onStart();
    const { proveAll } = await import("../../proof/prove.ts");
    const shared = { ...change, ...request.shareable };
    verdict.proof = await proveAll(verdict, {
      ...proving,
      change: shared,
      sources,
      mask,
      model: capped?.main,
    });
  }
  return {
    verdict,
    notSent: models ? await Promise.all(keptBack.map((path) => mask(path))) : [],
    hasModel: models !== undefined,
    isUnfinished: isUnfinished(verdict, change.diff.truncated !== undefined),
  };
}

/** `isCut`: whole files are missing from the diff, so not even the rules have read them. */
export function isUnfinished({ decision, review, complete }: Verdict, isCut = false): boolean {
  return decision === "needs-human" && (isCut || Boolean(review && !complete));
}
