import type { Models } from "../adapters/model/port.ts";
import type { Change } from "../domain/change.ts";
import type { Verdict } from "../domain/verdict.ts";
import { classify } from "./classify.ts";
import type { ReviewRequest } from "./model/request.ts";
import { reviewWithModel } from "./model/review.ts";
import { runRules } from "./rules/run.ts";
import { verdictOf } from "./verdict.ts";

type Input = Omit<ReviewRequest, "category" | "models" | "earlier" | "dismissed"> & {
  models: Models | undefined;
  /** What the model gets in place of the change's own. The rules read all of it. */
  shareable?: Pick<Change, "diff" | "readAfter">;
};

/** One whole review with no memory: the rules, then the model if there is one. */
export async function reviewChange({ models, shareable, ...input }: Input): Promise<Verdict> {
  const { diff } = input.change;
  const category = classify(input.change);
  if (diff.files.length === 0 && !diff.truncated) {
    return {
      ...verdictOf({ category, ruleFindings: [], review: null }),
      reason: "There are no changes to review.",
    };
  }
  const ruleFindings = await runRules(input);
  const change = { ...input.change, ...shareable };
  const hasWork = models && (change.diff.files.length > 0 || change.diff.truncated);
  const review = hasWork ? await reviewWithModel({ ...input, change, category, models }) : null;
  const verdict = verdictOf({ category, ruleFindings, review });
  // A model's review lists what was not read. Without one, nothing else would say it.
  if (review || diff.truncated === undefined) return verdict;
  return {
    ...verdict,
    reason: `${verdict.reason} Not all of it was read: ${await input.mask(diff.truncated)}.`,
  };
}
