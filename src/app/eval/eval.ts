import type { Models } from "../../adapters/model/port.ts";
import { UsageError } from "../../domain/errors.ts";
import { DEFAULT_POLICY } from "../../policy/schema.ts";
import { Estimator } from "../../replay/reviewer.ts";
import { type CaseResult, totalsOf } from "../../review/eval/score.ts";
import { count } from "../../text/words.ts";
import { configuredPolicy } from "../config.ts";
import type { Host } from "../host.ts";
import { atMostOne } from "../input.ts";
import { progress } from "../output.ts";
import { review } from "../review/review.ts";
import { estimateText } from "../views/replay.ts";
import { limited } from "./files.ts";
import { martianSuite } from "./martian.ts";
import { modelsFor } from "./models.ts";
import { type EvalOptions, labelledSuite } from "./suite.ts";
import { Trial } from "./trial.ts";

type Plan = Awaited<ReturnType<typeof planEval>>;
export type EvalReport = Awaited<ReturnType<Plan["run"]>>;

/** Reads and checks the cases, and measures what the models would be sent. Nothing is spent before `run`. */
export async function planEval(host: Host, path: string | undefined, options: EvalOptions) {
  const { martian, profile, only, limit } = options;
  atMostOne({ cases: path, "--martian": martian });
  if (martian === undefined && profile !== undefined)
    throw new UsageError({
      place: "--profile",
      problem: "it only goes with --martian",
      cure: "Leave it out.",
    });
  const { compared, judge } = modelsFor(host.env, options);
  const policy = (await configuredPolicy(host, options)) ?? DEFAULT_POLICY;
  const suite = await (martian === undefined
    ? labelledSuite(host, path, only)
    : martianSuite(host, martian, options));
  const cases = limited(suite.cases, limit);
  const trial = new Trial(host, policy, { model: judge, isForAll: options.judge !== undefined });

  const estimators = compared.map((models) => ({ model: models.main, estimator: new Estimator(models) }));
  progress(host, `Reading ${count(cases.length, "case")}…`);
  let judged = 0;
  for (const { open } of cases) {
    const opened = await open(policy);
    if ("skipped" in opened) continue;
    if (trial.isJudged(opened.key)) judged++;
    for (const { estimator } of estimators) {
      const { verdict } = await review(host, { ...opened.subject, policy, models: estimator.next() });
      if (verdict.review) estimator.counted(verdict.review);
    }
  }
  const judgeCalls = judged * compared.length;
  const cap = policy.budget.dollarsPerDay;

  async function run() {
    const results = new Map<Models, CaseResult[]>(compared.map((models) => [models, []]));
    // Case by case, so that a budget that runs out leaves every model with the same ones.
    for (const [index, { name, open }] of cases.entries()) {
      const opened = await open(policy);
      for (const [models, done] of results) {
        progress(host, `Reviewing ${name} with ${models.main.name} (${index + 1} of ${cases.length})…`);
        done.push(await trial.result(name, opened, models));
      }
    }
    const scoreOf = (models: Models) => {
      const done = results.get(models) ?? [];
      return { model: models.main.name, totals: totalsOf(done), cases: done };
    };
    const [first, ...others] = compared;
    return {
      ...scoreOf(first),
      labelledBy: suite.labelledBy,
      benchmark: suite.benchmark && { ...suite.benchmark, judge: judge.name },
      judge: judged > 0 ? judge.name : null,
      others: others.map(scoreOf),
    };
  }

  return {
    estimate: {
      cases: cases.length,
      models: estimators.map(({ model, estimator }) => ({ model: model.name, ...estimator.estimate })),
      judgeCalls,
      maxDollars: cap,
    },
    estimateLines: [
      ...estimators.map(({ model, estimator: { estimate } }) =>
        estimate.reviews > 0
          ? estimateText(estimate, model, cap)
          : `Expected cost: nothing. ${model.name} has nothing to read.`,
      ),
      ...(judgeCalls > 0 ? [`Judging adds up to ${count(judgeCalls, "short call")} to ${judge.name}.`] : []),
    ],
    run,
  };
}
