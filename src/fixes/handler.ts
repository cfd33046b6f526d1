import { abilityOf } from "../adapters/forge/port.ts";
import { UsageError } from "../domain/errors.ts";
import { fixedIssue } from "../domain/fix-branch.ts";
import type { PullRequest } from "../domain/pull.ts";
import type { Candidate, ItemHandler } from "../engine/handler.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { openPullsOf } from "../pulls/open-pulls.ts";
import { pullRecord } from "../pulls/record.ts";
import { digest } from "../text/digest.ts";
import { type FixPlan, settleFix } from "./item.ts";
import { isReopened } from "./observe.ts";
import { fixRecord } from "./record.ts";
import { unwatchIssue, watchedIssues, watchIssue } from "./watchlist.ts";

/** Its items go by the numbers of their issues. */
export const fixHandler: ItemHandler<FixPlan> = {
  // Each runs an agent and a test suite.
  concurrency: 1,
  async settle(repo, issue) {
    const { wiring } = repo;
    // First, so that a reopened fix is not lost if the run dies while it goes on.
    if (!wiring.dryRun && !(await watchedIssues(wiring)).has(issue))
      await watchIssue(wiring, (await abilityOf(wiring.forge, "issues").snapshot(issue)).issue);
    const versions = (await watchedIssues(wiring)).get(issue) ?? [];
    const settled = await settleFix(repo, issue).catch(async (error: unknown) => {
      // The issue has been deleted, or its record cannot be read. That is reported once.
      if (error instanceof UsageError) await unwatchIssue(wiring, issue, versions);
      throw error;
    });
    const { state } = settled.plan;
    if (state === "none" || state === "ended") await unwatchIssue(wiring, issue, versions);
    return settled;
  },
  async candidates(repo) {
    if (repo.setup.fault) return [];
    const watchlist = await watchedIssues(repo.wiring);
    const issueOf = (pull: PullRequest) => fixedIssue(pull, repo.wiring.forge.repository);
    // The pull requests' own handler has listed them, so a repository with no fix costs no request here.
    const hasFix = watchlist.size > 0 || openPullsOf(repo).find((pull) => issueOf(pull) !== undefined);
    const open = hasFix ? await openPullsOf(repo).list() : [];
    const candidates: Candidate[] = [];
    for (const issue of new Set([...watchlist.keys(), ...open.flatMap((pull) => issueOf(pull) ?? [])])) {
      if (!watchlist.has(issue) && !(await isOwedAgain(repo, issue))) continue;
      const pulls = open.filter((pull) => issueOf(pull) === issue);
      const states = await Promise.all(pulls.map((pull) => stateOf(repo, pull)));
      candidates.push(await candidateOf(repo, issue, [watchlist.get(issue), states]));
    }
    return candidates;
  },
  async candidate(repo, issue) {
    if (repo.setup.fault) return undefined;
    const isOwed = (await watchedIssues(repo.wiring)).has(issue) || (await isOwedAgain(repo, issue));
    return isOwed ? candidateOf(repo, issue, undefined) : undefined;
  },
};

const recordOf = ({ wiring }: RepoContext, issue: number) =>
  fixRecord(wiring, issue)
    .load()
    .then(
      ({ value }) => value,
      () => undefined,
    );

/** A fix leaves the watchlist when its pull request is closed, and that can be undone. */
async function isOwedAgain(repo: RepoContext, issue: number): Promise<boolean> {
  const record = await recordOf(repo, issue);
  return record !== undefined && isReopened(repo, record);
}

/** A finished review or a failed check changes the pull request's record, and nothing in the listing. */
async function stateOf({ wiring }: RepoContext, pull: PullRequest) {
  const record = await pullRecord(wiring, pull.number)
    .load()
    .catch(() => undefined);
  return [pull, record?.version];
}

async function candidateOf(repo: RepoContext, issue: number, state: unknown): Promise<Candidate> {
  const { job, shelved } = (await recordOf(repo, issue)) ?? {};
  return {
    number: issue,
    title: (job ?? shelved?.job)?.issue.title ?? "",
    fingerprint: digest([state, repo.setup.policy]),
  };
}
