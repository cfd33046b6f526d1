import type { Models } from "../../adapters/model/port.ts";
import { budgetedPanel } from "../../budget/budgeted.ts";
import type { Change, Guidance } from "../../domain/change.ts";
import type { Sources } from "../../domain/sources.ts";
import type { Verdict } from "../../domain/verdict.ts";
import type { Lesson } from "../../lessons/record.ts";
import type { Policy } from "../../policy/schema.ts";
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
};

export type Reviewed = { verdict: Verdict; notSent: string[]; hasModel: boolean; isUnfinished: boolean };

/** Reviews a change under the budget of one review. It stores and posts nothing. */
export async function review(host: Pick<Host, "env">, request: ReviewRequest): Promise<Reviewed> {
  const { models, policy, change, keptBack = [] } = request;
  const mask = maskFor(host);
  const capped = models && budgetedPanel(models, { budget: policy.budget });
  const verdict = await reviewChange({ ...request, models: capped, mask });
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
