import { changeFromPatch, MAX_DIFF_BYTES } from "../../../adapters/forge/diff/patch-file.ts";
import { openCheckout, type WorkingChange } from "../../../adapters/forge/git/repository.ts";
import type { Tree } from "../../../adapters/forge/port.ts";
import { modelsFromEnv } from "../../../adapters/model/from-env.ts";
import { type ConfigOption, configuredPolicy } from "../../../app/config.ts";
import { EXIT, type ExitCode, type Host } from "../../../app/host.ts";
import { readInput } from "../../../app/input.ts";
import { maskFor, painter, printJson, printLines, progress } from "../../../app/output.ts";
import { openTarget, type RepoOption } from "../../../app/target.ts";
import { HOW_TO_ADD_A_MODEL, notSentText, reviewJson, reviewText } from "../../../app/views/review.ts";
import { budgetedPanel } from "../../../budget/budgeted.ts";
import type { Change } from "../../../domain/change.ts";
import { UsageError } from "../../../domain/errors.ts";
import type { Sources } from "../../../domain/sources.ts";
import type { Verdict } from "../../../domain/verdict.ts";
import { RepositoryFiles } from "../../../policy/load.ts";
import { renderReview } from "../../../review/markdown.ts";
import { reviewChange } from "../../../review/review.ts";
import { reviewSarif } from "../render/sarif.ts";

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

type Reviewed = {
  verdict: Verdict;
  /** Whole files are missing from the diff, so not even the rules have read them. */
  isCut?: boolean;
  /** The untracked files that the model was not shown. */
  notSent?: string[];
};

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
  const reviewed: Reviewed = options.post
    ? { verdict: await (await import("./review-post.ts")).postReview(host, target, options) }
    : await reviewOnce(host, target, options);
  print(host, reviewed, options.json ? "json" : (options.format ?? "text"));
  if (!options.rulesOnly && !modelsFromEnv(host.env)) progress(host, HOW_TO_ADD_A_MODEL);

  const { verdict, isCut } = reviewed;
  if (verdict.decision === "request-changes" || verdict.decision === "close") return EXIT.blocked;
  const isUnfinished = isCut || (verdict.review && !verdict.complete);
  return verdict.decision === "needs-human" && isUnfinished ? EXIT.unfinished : EXIT.clear;
}

async function reviewOnce(host: Host, target: string | undefined, options: ReviewOptions): Promise<Reviewed> {
  const models = options.rulesOnly ? undefined : modelsFromEnv(host.env);
  const override = await configuredPolicy(host, options);
  const {
    change,
    shareable,
    keptBack = [],
    defaultBranch,
    sources,
  } = await findChange(host, target, options);
  const files = new RepositoryFiles(defaultBranch);
  const policy = override ?? (await files.policy());
  const mask = maskFor(host);

  if (models && (shareable ?? change).diff.files.length > 0)
    progress(host, `Reviewing with ${models.main.name}…`);
  const verdict = await reviewChange({
    change: { ...change, title: options.title ?? change.title },
    shareable,
    guidance: await files.guidance(policy),
    policy,
    models: models && budgetedPanel(models, { budget: policy.budget }),
    sources,
    mask,
  });
  const notSent = models ? await Promise.all(keptBack.map((path) => mask(path))) : [];
  return { verdict, isCut: change.diff.truncated !== undefined, notSent };
}

type Found = Partial<Pick<WorkingChange, "shareable" | "keptBack">> & {
  change: Change;
  defaultBranch: Tree | undefined;
  sources?: Sources;
};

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
  const { shareable, keptBack, ...change } = await checkout.change(options.base);
  return {
    change,
    shareable,
    keptBack,
    defaultBranch: await checkout.defaultBranch(options.base),
    sources: checkout.sources(),
  };
}

function print(
  host: Host,
  { verdict, notSent = [] }: Reviewed,
  format: NonNullable<ReviewOptions["format"]>,
): void {
  const listed = notSentText(notSent, painter(host));
  if (format === "json") printJson(host, reviewJson(verdict, notSent));
  else if (format === "text") printLines(host, [...listed, ...reviewText(verdict, painter(host))]);
  else {
    // These formats are made to be published, and the names are private too.
    for (const line of listed) host.stderr.write(`${line}\n`);
    if (format === "sarif") printJson(host, reviewSarif(verdict));
    else printLines(host, [renderReview({ ...verdict, verdict, next: [] })]);
  }
}
