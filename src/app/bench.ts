import { commitOf } from "../adapters/forge/git/base.ts";
import { Git } from "../adapters/forge/git/git.ts";
import { openCheckout } from "../adapters/forge/git/repository.ts";
import { type Comparison, compare } from "../benchmarks/compare.ts";
import { markdownReport, summaryOf } from "../benchmarks/report.ts";
import { readResults } from "../benchmarks/results.ts";
import { ServiceError, UsageError } from "../domain/errors.ts";
import type { PullRequest } from "../domain/pull.ts";
import { MAX_JSON_BYTES } from "../text/json.ts";
import { clip, shortCommit } from "../text/words.ts";
import type { Host } from "./host.ts";
import { readInput } from "./input.ts";
import { maskFor, progress } from "./output.ts";
import { openTarget, type RepoOption } from "./target.ts";

export type PostOptions = RepoOption & { post?: string | true; name?: string; commit?: string };

const LONGEST_SUMMARY = 140;

export async function compareFiles(host: Host, base: string, head: string, threshold: number) {
  const load = async (file: string) => {
    const { bytes, place } = await readInput(host, file, MAX_JSON_BYTES);
    return readResults(bytes, place);
  };
  return compare(await load(base), await load(head), threshold);
}

export async function postComparison(
  host: Host,
  comparison: Comparison,
  options: PostOptions,
): Promise<void> {
  const { post, name = "Benchmarks" } = options;
  const { forge, number } = await openTarget(host, post === true ? undefined : post, options);
  const { pull } = await forge.pulls.snapshot(number);
  const commit = options.commit ? namedCommit(options.commit, pull) : await checkedOutCommit(host, pull);
  if (await forge.pause.isOn()) {
    const message = "Reeve is paused here, so nothing was posted. Run `reeve resume`, then post again.";
    throw new ServiceError({ message, transient: false });
  }
  await forge.checks.publish(commit, {
    name,
    state: comparison.passed ? "success" : "failure",
    summary: clip(summaryOf(comparison), LONGEST_SUMMARY),
    details: markdownReport(await masked(host, comparison)),
    url: pull.url,
  });
  const note =
    commit === pull.head ? "" : `, whose head is ${shortCommit(pull.head)} and still needs measuring`;
  progress(host, `Posted ${name} on ${shortCommit(commit)} of ${pull.url}${note}`);
}

/** hyperfine names a benchmark by its command line, which may hold a credential. */
async function masked(host: Host, comparison: Comparison): Promise<Comparison> {
  const mask = maskFor(host);
  const rows = comparison.benchmarks.map(async (row) => ({ ...row, name: await mask(row.name) }));
  return { ...comparison, benchmarks: await Promise.all(rows) };
}

/** A push may land while benchmarks run. Their result then goes on the commit before it. */
function namedCommit(commit: string, pull: PullRequest): string {
  if (pull.head.startsWith(commit)) return pull.head;
  if (commit.length === pull.head.length) return commit;
  throw new UsageError({
    place: `--commit ${commit}`,
    problem: `it is not the head of ${pull.url}`,
    cure: "Give the full id of the commit that was measured.",
  });
}

async function checkedOutCommit({ cwd }: Host, pull: PullRequest): Promise<string> {
  const refusal = (problem: string) =>
    new UsageError({
      place: cwd,
      problem,
      cure: "Measure the pull request's head, or name the commit that was measured with --commit.",
    });
  const checkout = await openCheckout(cwd);
  if (!checkout) throw refusal("this is no git checkout, so nothing says which commit was measured");
  const git = new Git(checkout.root);
  if ((await commitOf(git, "HEAD")) !== pull.head) {
    throw refusal(`the pull request's head, ${shortCommit(pull.head)}, is not what is checked out`);
  }
  if (await git.text(["status", "--porcelain", "--untracked-files=no"])) {
    throw refusal("tracked files have uncommitted changes, so what was measured is no commit");
  }
  return pull.head;
}
