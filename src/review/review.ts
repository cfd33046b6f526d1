import type { Change, Guidance } from "../domain/change.ts";
import type { Verdict } from "../domain/verdict.ts";
import type { Model } from "../model/port.ts";
import type { Policy } from "../policy/schema.ts";
import type { Mask } from "../text/secrets.ts";
import { classify } from "./classify.ts";
import { reviewWithModel } from "./model/review.ts";
import { runRules } from "./rules/run.ts";
import { verdictOf } from "./verdict.ts";

type Input = { change: Change; guidance: Guidance; policy: Policy; model: Model | undefined; mask: Mask };

/** One whole review with no memory: the rules, then the model if there is one. */
export async function reviewChange({ model, ...input }: Input): Promise<Verdict> {
  const { diff } = input.change;
  const category = classify(input.change);
  if (diff.files.length === 0 && !diff.truncated) {
    return {
      ...verdictOf({ category, ruleFindings: [], review: null }),
      reason: "There are no changes to review.",
    };
  }
  const ruleFindings = await runRules(input);
  const review = model
    ? await reviewWithModel({ ...input, category, models: { main: model, named: () => model } })
    : null;
  return verdictOf({ category, ruleFindings, review });
}
