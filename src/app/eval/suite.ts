import { modelsFromEnv } from "../../adapters/model/from-env.ts";
import type { Model } from "../../adapters/model/port.ts";
import { budgeted, runBudget } from "../../budget/budgeted.ts";
import { UsageError } from "../../domain/errors.ts";
import { DEFAULT_POLICY } from "../../policy/schema.ts";
import type { keyOf, Profile } from "../../review/eval/martian.ts";
import type { CaseResult } from "../../review/eval/score.ts";
import { type ConfigOption, configuredPolicy } from "../config.ts";
import type { Host } from "../host.ts";
import { type ReviewRequest, review } from "../review/review.ts";
import { HOW_TO_ADD_A_MODEL } from "../views/review.ts";

export type EvalOptions = ConfigOption & {
  only?: string;
  martian?: string;
  judge?: string;
  profile?: Profile;
};

/** Cases that have been read and checked, before anything is spent on them. */
export type Suite = {
  labelledBy?: string[];
  benchmark?: ReturnType<typeof keyOf> & { name: string; url: string; profile: Profile; judge: string };
  cases: { name: string; run(): Promise<CaseResult> }[];
};

/** What stays the same from one case to the next. */
export type Reviewer = Awaited<ReturnType<typeof reviewerFor>>;

export async function reviewerFor(host: Host, options: EvalOptions) {
  const models = modelsFromEnv(host.env);
  if (!models)
    throw new UsageError({
      place: "eval",
      problem: "there is no model to evaluate",
      cure: HOW_TO_ADD_A_MODEL,
    });
  const policy = (await configuredPolicy(host, options)) ?? DEFAULT_POLICY;
  const { budget } = policy;
  const run = runBudget(budget);
  const inRun = { main: run.wrap(models.main), named: (name: string) => run.wrap(models.named(name)) };
  return {
    model: models.main,
    /** Another model, such as a judge, under the caps of one review and of the run. */
    capped: (model: Model) => budgeted(run.wrap(model), { budget }),
    /** Each case has the cap of one review, as a pull request would. */
    review: async (subject: Omit<ReviewRequest, "policy" | "models">) =>
      (await review(host, { ...subject, policy, models: inRun })).verdict,
  };
}
