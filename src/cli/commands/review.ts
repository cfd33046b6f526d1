import type { Change } from "../../domain/change.ts";
import { UsageError } from "../../domain/errors.ts";
import type { Sources } from "../../domain/sources.ts";
import type { Verdict } from "../../domain/verdict.ts";
import { changeFromPatch, MAX_DIFF_BYTES } from "../../forge/diff/patch-file.ts";
import { openCheckout } from "../../forge/git/repository.ts";
import type { Tree } from "../../forge/port.ts";
import { modelsFromEnv } from "../../model/from-env.ts";
import { RepositoryFiles } from "../../policy/load.ts";
import { budgetedPanel } from "../../reconcile/budget/budgeted.ts";
import { renderReview } from "../../review/markdown.ts";
import { reviewChange } from "../../review/review.ts";
import { type ConfigOption, configuredPolicy } from "../config.ts";
import { EXIT, type ExitCode, type Host } from "../host.ts";
import { readInput } from "../input.ts";
import { maskFor, painter, printJson, printLines, progress } from "../output.ts";
import { HOW_TO_ADD_A_MODEL, reviewJson, reviewText } from "../render/review.ts";
import { reviewSarif } from "../render/sarif.ts";
import { openTarget, type RepoOption } from "../target.ts";

export type ReviewOptions = ConfigOption &
  RepoOption & {
    base?: string;
    diff?: string;
    title?: string;
    post?: boolean;
    rulesOnly?: boolean;
    format?: "text" | "markdown" | "sarif" | "json";
    json?: boolean;
  };

/** `isCut`: whole files are missing from the diff, so not even the rules have read them. */
type Reviewed = { verdict: Verdict; isCut?: boolean };

export async function review(
  host: Host,
  target: string | undefined,
  options: ReviewOptions,
): Promise<ExitCode> {
  if (target !== undefined && (options.base !== undefined || options.diff !== undefined)) {
    throw new UsageError({
      place: target,
      problem: "a target cannot go with --base or --diff",
      cure: "Give one of them.",
    });
  }
  const { verdict, isCut }: Reviewed = options.post
    ? { verdict: await (await import("./review-post.ts")).postReview(host, target, options) }
    : await reviewOnce(host, target, options);
  print(host, verdict, options.json ? "json" : (options.format ?? "text"));
  if (!options.rulesOnly && !modelsFromEnv(host.env)) progress(host, HOW_TO_ADD_A_MODEL);

  if (verdict.decision === "request-changes" || verdict.decision === "close") return EXIT.blocked;
  const isUnfinished = isCut || (verdict.review && !verdict.complete);
  return verdict.decision === "needs-human" && isUnfinished ? EXIT.unfinished : EXIT.clear;
}

async function reviewOnce(host: Host, target: string | undefined, options: ReviewOptions): Promise<Reviewed> {
  const models = options.rulesOnly ? undefined : modelsFromEnv(host.env);
  const override = await configuredPolicy(host, options);
  const { change, defaultBranch, sources } = await findChange(host, target, options);
  const files = new RepositoryFiles(defaultBranch);
  const policy = override ?? (await files.policy());

  if (models && change.diff.files.length > 0) progress(host, `Reviewing with ${models.main.name}…`);
  const verdict = await reviewChange({
    change: { ...change, title: options.title ?? change.title },
    guidance: await files.guidance(policy),
    policy,
    models: models && budgetedPanel(models, { budget: policy.budget }),
    sources,
    mask: maskFor(host),
  });
  return { verdict, isCut: change.diff.truncated !== undefined };
}

type Found = { change: Change; defaultBranch: Tree | undefined; sources?: Sources };

async function findChange(host: Host, target: string | undefined, options: ReviewOptions): Promise<Found> {
  if (target !== undefined) {
    const { forge, number } = await openTarget(host, target, options);
    const { pull } = await forge.pulls.snapshot(number);
    return {
      change: await forge.pulls.change(pull),
      defaultBranch: await forge.files.defaultBranch(),
      sources: forge.files.sources(pull.head),
    };
  }
  if (options.diff !== undefined) {
    const { bytes, place } = await readInput(host, options.diff, MAX_DIFF_BYTES);
    const change = changeFromPatch(bytes, place);
    // A diff needs neither git nor a repository, but inside one it meets that repository's policy.
    const checkout = await openCheckout(host.cwd).catch(() => undefined);
    return { change, defaultBranch: await checkout?.defaultBranch() };
  }
  const checkout = await openCheckout(host.cwd);
  if (!checkout) {
    throw new UsageError({
      place: host.cwd,
      problem: "not in a git repository",
      cure: "Run it in a checkout, or give --diff FILE or a pull request.",
    });
  }
  return {
    change: await checkout.change(options.base),
    defaultBranch: await checkout.defaultBranch(options.base),
    sources: checkout.sources(),
  };
}

function print(host: Host, verdict: Verdict, format: NonNullable<ReviewOptions["format"]>): void {
  if (format === "json") printJson(host, reviewJson(verdict));
  else if (format === "sarif") printJson(host, reviewSarif(verdict));
  else if (format === "markdown") printLines(host, [renderReview({ ...verdict, verdict, next: [] })]);
  else printLines(host, reviewText(verdict, painter(host)));
}
