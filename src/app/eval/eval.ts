import { modelsFromEnv } from "../../adapters/model/from-env.ts";
import type { Model } from "../../adapters/model/port.ts";
import { type ConfigOption, configuredPolicy } from "../config.ts";
import { EXIT, type ExitCode, type Host } from "../host.ts";
import { maskFor, painter, printJson, printLines, progress } from "../output.ts";
import { HOW_TO_ADD_A_MODEL } from "../views/review.ts";
import { budgeted, budgetedPanel, runBudget } from "../../budget/budgeted.ts";
import type { Change, Guidance } from "../../domain/change.ts";
import { UsageError } from "../../domain/errors.ts";
import { NO_USAGE } from "../../domain/review.ts";
import type { Sources } from "../../domain/sources.ts";
import type { Verdict } from "../../domain/verdict.ts";
import { DEFAULT_POLICY } from "../../policy/schema.ts";
import { scoreByPlace } from "../../review/eval/labels.ts";
import type { Profile } from "../../review/eval/martian.ts";
import { type CaseResult, totalsOf } from "../../review/eval/score.ts";
import { reviewChange } from "../../review/review.ts";
import { type EvalReport, evalText } from "../../hosts/cli/render/eval.ts";
import { loadCases, selected } from "./files.ts";

export type EvalOptions = ConfigOption & {
  json?: boolean;
  only?: string;
  martian?: string;
  judge?: string;
  profile?: Profile;
};

/** What stays the same from one case to the next. */
export type Reviewer = Awaited<ReturnType<typeof reviewerFor>>;

/** Cases that have been read and checked, before anything is spent on them. */
export type Suite = Pick<EvalReport, "labelledBy" | "benchmark"> & {
  cases: { name: string; run(): Promise<CaseResult> }[];
};

export async function evaluate(
  given: Host,
  path: string | undefined,
  options: EvalOptions,
): Promise<ExitCode> {
  refuseMixedOptions(path, options);
  // A fallback's answers would be scored under the name of the model that failed.
  const variables = Object.entries(given.env).filter(([name]) => !name.startsWith("REEVE_FALLBACK_MODEL"));
  const host = { ...given, env: Object.fromEntries(variables) };
  const reviewer = await reviewerFor(host, options);
  const { cases, ...about } =
    options.martian === undefined
      ? await labelledSuite(host, path, options, reviewer)
      : await (await import("./martian.ts")).martianSuite(host, options.martian, options, reviewer);

  const model = reviewer.model.name;
  const results: CaseResult[] = [];
  for (const { name, run } of cases) {
    progress(host, `Reviewing ${name} with ${model} (${results.length + 1} of ${cases.length})…`);
    results.push(await run());
  }
  const report = { model, ...about, totals: totalsOf(results), cases: results };
  if (options.json) printJson(host, report);
  else printLines(host, evalText(report, painter(host)));
  return report.totals.incomplete + report.totals.skipped > 0 ? EXIT.unfinished : EXIT.clear;
}

function refuseMixedOptions(path: string | undefined, { martian, judge, profile }: EvalOptions): void {
  if (martian !== undefined && path !== undefined) {
    throw new UsageError({
      place: path,
      problem: "cases cannot go with --martian",
      cure: "Give one of them.",
    });
  }
  if (martian === undefined && (judge ?? profile) !== undefined) {
    const place = judge === undefined ? "--profile" : "--judge";
    throw new UsageError({ place, problem: "it only goes with --martian", cure: "Leave it out." });
  }
}

async function reviewerFor(host: Host, options: EvalOptions) {
  const models = modelsFromEnv(host.env);
  if (!models) {
    throw new UsageError({
      place: "eval",
      problem: "there is no model to evaluate",
      cure: HOW_TO_ADD_A_MODEL,
    });
  }
  const policy = (await configuredPolicy(host, options)) ?? DEFAULT_POLICY;
  const mask = maskFor(host);
  const { budget } = policy;
  const run = runBudget(budget);
  const inRun = { main: run.wrap(models.main), named: (name: string) => run.wrap(models.named(name)) };
  return {
    model: models.main,
    mask,
    /** Another model, such as a judge, under the caps of one review and of the run. */
    capped: (model: Model) => budgeted(run.wrap(model), { budget }),
    review(subject: { change: Change; guidance: Guidance; sources?: Sources }): Promise<Verdict> {
      // Each case has the cap of one review, as a pull request would.
      const capped = budgetedPanel(inRun, { budget });
      return reviewChange({ ...subject, policy, mask, models: capped });
    },
  };
}

async function labelledSuite(
  host: Host,
  path: string | undefined,
  { only }: EvalOptions,
  reviewer: Reviewer,
): Promise<Suite> {
  const cases = selected(await loadCases(host, path), only);
  return {
    labelledBy: [...new Set(cases.flatMap(({ labelledBy }) => labelledBy ?? []))],
    cases: cases.map(({ name, change, guidance, labels }) => ({
      name,
      async run() {
        const verdict = await reviewer.review({ change, guidance });
        return { name, ...scoreByPlace(verdict, labels), usage: verdict.review?.usage ?? NO_USAGE };
      },
    })),
  };
}
