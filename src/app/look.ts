import { NumberSet } from "../engine/number-set.ts";
import { type Lane, type Report, unlessGone, visit } from "../engine/pass.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import type { FixPlan } from "../fixes/item.ts";
import { fixLane } from "../fixes/lane.ts";
import type { IssuePlan } from "../issues/item.ts";
import { issueLane } from "../issues/lane.ts";
import type { PullPlan } from "../pulls/item.ts";
import { pullLane } from "../pulls/lane.ts";
import { openPullsOf } from "../pulls/open-pulls.ts";
import { QUEUED_PULLS } from "../pulls/record.ts";

/** A fix goes by the number of its issue. */
export type ItemRef = { kind: "pull" | "issue" | "fix"; number: number };

export type Look =
  | ({ kind: "pull" } & Report<PullPlan>)
  | ({ kind: "issue" } & Report<IssuePlan>)
  | ({ kind: "fix" } & Report<FixPlan>);

type Options = {
  /** Takes the pull requests that share this one's head, for a host that queues. Otherwise they are settled here. */
  handOver?: (sameHead: number[]) => Promise<void>;
};

/**
 * Takes one item through the loop, as a pass would. Undefined: it is none of Reeve's business.
 * Rejects on a rate limit, on a pause, and when the forge cannot say what the item is.
 */
export async function lookAt(
  repo: RepoContext,
  { kind, number }: ItemRef,
  options: Options = {},
): Promise<Look | undefined> {
  if (kind === "issue") {
    const report = await look(issueLane, repo, number);
    return report && { kind, ...report };
  }
  if (kind === "fix") {
    const report = await look(fixLane, repo, number);
    return report && { kind, ...report };
  }
  const report = await look(pullLane, repo, number);
  return report && { kind, ...(await withSameHead(repo, report, options)) };
}

async function look<Plan extends { lookAgainAt: Date }>(lane: Lane<Plan>, repo: RepoContext, number: number) {
  const candidate = await lane.candidate(repo, number);
  return candidate && visit(lane, repo, candidate);
}

/** Pull requests with one head share one check, so each one's gate depends on the others. */
async function withSameHead(repo: RepoContext, report: Report<PullPlan>, { handOver }: Options) {
  if (report.result !== "settled") return report;
  const sameHead = openPullsOf(repo)
    .sameHeadAs(report.plan.pull)
    .map(({ number }) => number);
  if (sameHead.length === 0) return report;
  if (handOver) {
    // Only news is handed over, or they would wake each other for ever.
    if (report.done.some(({ outcome }) => outcome !== "not-sent" && outcome !== "failed"))
      await handOver(sameHead);
    return report;
  }
  for (const other of sameHead) await look(pullLane, repo, other);
  const again = (await look(pullLane, repo, report.number)) ?? report;
  return again.result === "settled" && again !== report
    ? { ...again, done: [...report.done, ...again.done] }
    : again;
}

/** The numbers of the open pull requests whose head, or merge group, is that commit. `queued` may be one. */
export async function pullsAt(repo: RepoContext, commit: string, queued?: number): Promise<number[]> {
  await openPullsOf(repo).catchUp();
  const numbers = openPullsOf(repo)
    .at(commit)
    .map(({ number }) => number);
  if (numbers.length > 0 || commit === repo.setup.commit) return numbers;
  const roll = await new NumberSet(repo.wiring, QUEUED_PULLS).all();
  // One that a person has queued may not be on the roll.
  for (const number of new Set([...roll, ...(queued ? [queued] : [])])) {
    if (!openPullsOf(repo).get(number)) continue;
    const snapshot = await repo.wiring.forge.pulls.snapshot(number).catch(unlessGone);
    if (snapshot?.queue.entry?.groupCommit === commit) numbers.push(number);
  }
  return numbers;
}
