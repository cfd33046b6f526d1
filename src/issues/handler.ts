import { UsageError } from "../domain/errors.ts";
import type { Issue } from "../domain/issue.ts";
import { hasLabel } from "../domain/labels.ts";
import { type Candidate, type ItemHandler, unlessGone } from "../engine/handler.ts";
import type { RepoContext, Wiring } from "../engine/repo-context.ts";
import { repositoryRecord } from "../engine/repository-record.ts";
import { ifUnanswered, unlistedWithOrders } from "../lessons/pending.ts";
import { digest } from "../text/digest.ts";
import { type FirstSight, firstSight, isUntouched } from "./dormancy.ts";
import type { IssuePlan } from "./item.ts";
import { lessonOrders } from "./lessons.ts";
import { hasReplied, issueRecord } from "./record.ts";

export const issueHandler: Omit<ItemHandler<IssuePlan>, "settle"> = {
  // A person is waiting on each reply, and one slow answer should not keep the others waiting.
  concurrency: 4,
  async candidates(repo) {
    const { issues } = repo.wiring.forge;
    if (!issues) return [];
    if (!isOn(repo)) {
      await keepSightWhileOff(repo, () => issues.listOpen());
      return [];
    }
    const open = await issues.listOpen();
    const sight = await noteFirstSight(repo, open);
    const closed = await issues.listRecentlyClosed();
    await noteEndedIssues(repo.wiring, open, closed);
    const candidates: Candidate[] = [];
    for (const issue of [...open, ...closed]) {
      const candidate = await candidateOf(repo, issue, sight);
      if (candidate) candidates.push(candidate);
    }
    return [...candidates, ...(await unlistedWithOrders(repo, "issue", candidates))];
  },
  async candidate(repo, number) {
    const { issues } = repo.wiring.forge;
    if (!issues || !isOn(repo)) return undefined;
    const { issuesFirstSeen, repliesReadSince } = (await repositoryRecord(repo.wiring).load()).value;
    const sight = repliesReadSince ? issuesFirstSeen : await noteFirstSight(repo, await issues.listOpen());
    const snapshot = await issues.snapshot(number).catch(unlessGone);
    if (!snapshot) return undefined;
    const { issue } = snapshot;
    return (
      (await candidateOf(repo, issue, sight)) ?? ifUnanswered(repo, issue, await lessonOrders(repo, snapshot))
    );
  },
};

const isOn = ({ setup }: RepoContext) => setup.policy.issues.enabled && !setup.fault;

async function candidateOf(
  { wiring, setup }: RepoContext,
  issue: Issue,
  sight: FirstSight,
): Promise<Candidate | undefined> {
  const { labels, closeOnCompletion } = setup.policy.issues;
  const isActive = [labels.processing, labels.awaitingResponse].some((name) => hasLabel(issue.labels, name));
  const isCompleted = hasLabel(issue.labels, labels.completed);
  const isFresh = !isUntouched(issue, sight, wiring.now());
  const matters =
    issue.state === "open"
      ? isFresh || isActive || isCompleted
      : isFresh && (isActive || (closeOnCompletion && isCompleted));
  if (!matters && !(await mayHaveSecondReply(wiring, issue))) return undefined;
  return { number: issue.number, title: issue.title, fingerprint: digest([issue, setup.policy]) };
}

/** A reply that timed out can land beside its retry, even after the issue was closed. */
async function mayHaveSecondReply(wiring: Wiring, { state, number, commentCount }: Issue): Promise<boolean> {
  if (state === "open" || commentCount < 2) return false;
  const record = (await issueRecord(wiring, number).load().catch(unlessGone))?.value;
  return record !== undefined && hasReplied(record) && record.commentsWhenClosed !== commentCount;
}

async function noteFirstSight({ wiring }: RepoContext, open: Issue[]) {
  const document = repositoryRecord(wiring);
  const { value } = wiring.dryRun
    ? await document.load()
    : await document.amend((record) => ({
        ...record,
        issuesFirstSeen: record.issuesFirstSeen ?? firstSight(open, wiring.now()),
        repliesReadSince: record.repliesReadSince ?? wiring.now().toISOString(),
      }));
  return value.issuesFirstSeen;
}

/**
 * Reeve has come even if its first policy is broken, or what is reported until that is mended would pass for dormant.
 * If the mended one turns issues off, it has not come to them yet.
 */
async function keepSightWhileOff(repo: RepoContext, listOpen: () => Promise<Issue[]>): Promise<void> {
  const { wiring, setup } = repo;
  if (wiring.dryRun) return;
  const document = repositoryRecord(wiring);
  const { issuesFirstSeen, issues } = (await document.load()).value;
  if (issues !== undefined) return;
  if (setup.fault && !issuesFirstSeen) {
    // The token may have no access to issues, and the policy's fault is the one to report.
    const open = await listOpen().catch(unlessGone);
    if (open) await noteFirstSight(repo, open);
  } else if (!setup.fault && issuesFirstSeen) {
    await document.amend(({ issuesFirstSeen: _sight, repliesReadSince: _since, ...rest }) => rest);
  }
}

/** Most closed issues get no last visit, which would cost a request. The listings say enough. */
async function noteEndedIssues(wiring: Wiring, open: Issue[], recentlyClosed: Issue[]): Promise<void> {
  const document = repositoryRecord(wiring);
  const numbers = new Set(open.map(({ number }) => number));
  const { issues = [] } = (await document.load()).value;
  for (const number of new Set([...issues, ...recentlyClosed.map((issue) => issue.number)])) {
    if (!numbers.has(number)) await noteEndedIssue(wiring, number);
  }
  await document.amend((record) => ({ ...record, issues: [...numbers].sort((one, other) => one - other) }));
}

async function noteEndedIssue(wiring: Wiring, number: number): Promise<void> {
  const ended = {
    state: "closed",
    hold: null,
    need: null,
    turn: "nobody",
    reason: "The issue is closed.",
  } as const;
  try {
    await issueRecord(wiring, number).amend((record) =>
      record.overview?.state === "open"
        ? { ...record, overview: { ...record.overview, ...ended }, closedAt: wiring.now().toISOString() }
        : record,
    );
  } catch (error) {
    // One damaged record must not keep the other issues from being looked at.
    if (!(error instanceof UsageError)) throw error;
  }
}
