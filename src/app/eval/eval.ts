import { UsageError } from "../../domain/errors.ts";
import { NO_USAGE } from "../../domain/review.ts";
import { scoreByPlace } from "../../review/eval/labels.ts";
import { type CaseResult, totalsOf } from "../../review/eval/score.ts";
import type { Host } from "../host.ts";
import { atMostOne } from "../input.ts";
import { progress } from "../output.ts";
import { loadCases, selected } from "./files.ts";
import { martianSuite } from "./martian.ts";
import { type EvalOptions, type Reviewer, reviewerFor, type Suite } from "./suite.ts";

export type EvalReport = Awaited<ReturnType<typeof evaluate>>;

/** Scores the model's reviews against labelled changes. */
export async function evaluate(given: Host, path: string | undefined, options: EvalOptions) {
  refuseMixedOptions(path, options);
  // A fallback's answers would be scored under the name of the model that failed.
  const variables = Object.entries(given.env).filter(([name]) => !name.startsWith("REEVE_FALLBACK_MODEL"));
  const host = { ...given, env: Object.fromEntries(variables) };
  const reviewer = await reviewerFor(host, options);
  const { cases, ...about } =
    options.martian === undefined
      ? await labelledSuite(host, path, options, reviewer)
      : await martianSuite(host, options.martian, options, reviewer);

  const model = reviewer.model.name;
  const results: CaseResult[] = [];
  for (const { name, run } of cases) {
    progress(host, `Reviewing ${name} with ${model} (${results.length + 1} of ${cases.length})…`);
    results.push(await run());
  }
  return { model, ...about, totals: totalsOf(results), cases: results };
}

function refuseMixedOptions(path: string | undefined, { martian, judge, profile }: EvalOptions): void {
  atMostOne({ cases: path, "--martian": martian });
  if (martian === undefined && (judge ?? profile) !== undefined) {
    const place = judge === undefined ? "--profile" : "--judge";
    throw new UsageError({ place, problem: "it only goes with --martian", cure: "Leave it out." });
  }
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
