import { modelFromEnv } from "../../adapters/model/from-env.ts";
import type { Model } from "../../adapters/model/port.ts";
import { ServiceError, UsageError } from "../../domain/errors.ts";
import { NO_USAGE } from "../../domain/review.ts";
import type { Verdict } from "../../domain/verdict.ts";
import { judgeMatches } from "../../review/eval/judge.ts";
import { expectedIn, keyOf, MARTIAN } from "../../review/eval/martian.ts";
import { type CaseResult, type Expected, scoreOf } from "../../review/eval/score.ts";
import { describeFault } from "../faults.ts";
import type { Host } from "../host.ts";
import { maskFor } from "../output.ts";
import { openTarget } from "../target.ts";
import { loadGolden, selected } from "./files.ts";
import type { EvalOptions, Reviewer, Suite } from "./suite.ts";

const JUDGE = "REEVE_JUDGE_MODEL";
const VARIABLE = /^[A-Z_]+$/;

/** A repository's instruction files change over time, and a score should not change with them. */
const NO_GUIDANCE = { scope: undefined, instructions: [], pullTemplate: undefined };

export async function martianSuite(
  host: Host,
  folder: string,
  options: EvalOptions,
  reviewer: Reviewer,
): Promise<Suite> {
  const { profile = "core", only } = options;
  const judge = judgeFor(host, options) ?? reviewer.model;
  const mask = maskFor(host);
  const pulls = await loadGolden(host, folder);

  async function run(name: string, url: string, expected: Expected[]): Promise<CaseResult> {
    const verdict = await reviewPull(host, url, reviewer);
    if ("skipped" in verdict) return { name, ...verdict, usage: NO_USAGE };
    const { findings } = verdict;
    const judged = await judgeMatches({ judge: reviewer.capped(judge), findings, expected, mask });
    const score =
      "failure" in judged
        ? { skipped: `The judge failed: ${judged.failure.message}` }
        : scoreOf({ verdict, findings, expected, matches: judged.answer });
    return { name, ...score, usage: verdict.review?.usage ?? NO_USAGE, judgeUsage: judged.usage };
  }

  return {
    benchmark: { ...MARTIAN, ...keyOf(pulls, profile), profile, judge: judge.name },
    cases: selected(pulls, only).map((pull) => ({
      name: pull.name,
      run: () => run(pull.name, pull.url, expectedIn(pull, profile)),
    })),
  };
}

function judgeFor({ env }: Host, { judge }: EvalOptions): Model | undefined {
  try {
    return modelFromEnv({ ...env, [JUDGE]: judge ?? env[JUDGE] }, JUDGE);
  } catch (error) {
    if (judge === undefined || !(error instanceof UsageError) || error.place !== JUDGE) throw error;
    throw new UsageError({ place: "--judge", problem: error.problem, cure: error.cure });
  }
}

async function reviewPull(
  host: Host,
  url: string,
  reviewer: Reviewer,
): Promise<Verdict | { skipped: string }> {
  try {
    const { forge, number } = await openTarget(host, url, {});
    const { pull } = await forge.pulls.snapshot(number);
    const change = await forge.pulls.change(pull);
    if (change.diff.files.length === 0) return { skipped: `The forge shows no changes in ${url}.` };
    return await reviewer.review({ change, guidance: NO_GUIDANCE, sources: forge.files.sources(pull.head) });
  } catch (error) {
    // A variable that is wrong, such as a missing token, is wrong for every pull request.
    const isAboutThisPull =
      error instanceof ServiceError || (error instanceof UsageError && !VARIABLE.test(error.place));
    if (!isAboutThisPull) throw error;
    return { skipped: await describeFault(host, error) };
  }
}
