import type { PullRequest, PullSnapshot } from "../domain/pull.ts";
import type { Tier } from "../domain/trust.ts";
import { DAY, HOUR } from "../engine/backoff.ts";
import { type Candidate, type ItemHandler, unlessGone } from "../engine/handler.ts";
import type { Settled } from "../engine/loop.ts";
import { NumberSet } from "../engine/number-set.ts";
import type { RepoContext, Wiring } from "../engine/repo-context.ts";
import { noteRepository } from "../engine/repository-record.ts";
import { ifUnanswered, NewestComments, unlistedWithOrders } from "../lessons/pending.ts";
import { digest } from "../text/digest.ts";
import { tendLedger } from "../trust/tend.ts";
import { unansweredReverts } from "./commands/revert.ts";
import { type PullPlan, settlePull } from "./item.ts";
import { lessonOrders } from "./lessons.ts";
import { isNewEnding, noteMissedEndings } from "./missed-endings.ts";
import { authorTrust } from "./observe.ts";
import { openPullsOf, stackedOn } from "./open-pulls.ts";
import { ENDED } from "./overview.ts";
import { OPEN_PULLS, pullRecord, QUEUED_PULLS } from "./record.ts";
import { SameHeadChanged } from "./send.ts";
import { isStoreLost } from "./store-loss.ts";
import { keepTicket } from "./train/boarding.ts";
import { keepPlace, waitingInLine } from "./update-line.ts";

const IDLE = 7 * DAY;

/** A tier is worth this much waiting. Whoever has waited longer than that goes first, so nobody starves. */
const HEAD_START: Record<Tier, number> = {
  veteran: 48 * HOUR,
  established: 24 * HOUR,
  neutral: 12 * HOUR,
  probation: 6 * HOUR,
  untrusted: 0,
};

export const pullHandler: ItemHandler<PullPlan> = {
  // Each merge changes what the next pull request would merge into.
  concurrency: 1,
  hasEnded: ({ pull }) => pull.state !== "open",
  async settle(repo, number) {
    const settled = await settlePull(repo, number).catch((error: unknown) => {
      if (error instanceof SameHeadChanged) return settlePull(repo, number);
      throw error;
    });
    const { plan } = settled;
    await new NumberSet(repo.wiring, QUEUED_PULLS).change({ [plan.isQueued ? "add" : "remove"]: [number] });
    const nextInLine = await keepPlace(repo, plan.pull, plan.inLine);
    const wakesTrain = await keepTicket(repo, plan.pull, plan.boarding);
    return { ...settled, plan: { ...plan, nextInLine, wakesTrain } };
  },
  async candidates(repo) {
    const firstSeenAt = await noteRepository(repo.wiring, repo.setup);
    // Asked even with nothing open, while Reeve's old comments are still among the recent ones.
    await isStoreLost(repo);
    const open = await openPullsOf(repo).list();
    await noteMissedEndings(repo.wiring);
    const ended = await newlyEnded(repo, open);
    await tendLedger(repo);
    const queued = await inQueueOrder(repo, open);
    const line = await waitingInLine(repo);
    const listed = [...ended, ...queued].map((pull) =>
      candidateOf(repo, pull, firstSeenAt, line.get(pull.number)),
    );
    // First, so that the reviews of this pass have what was taught.
    const unlisted = await unlistedWithOrders(repo, "pull", listed);
    return [...unlisted, ...withNewestComments(repo, listed)];
  },
  async candidate(repo, number, wake) {
    const firstSeenAt = await noteRepository(repo.wiring, repo.setup);
    // Only the other open ones show which share its head, and what it is stacked on.
    await openPullsOf(repo).catchUp();
    const listed = openPullsOf(repo).get(number);
    const snapshot = listed ? undefined : await repo.wiring.forge.pulls.snapshot(number).catch(unlessGone);
    const { forge, now } = repo.wiring;
    if (snapshot?.ending && unansweredReverts(snapshot.comments, forge, now()).length > 0)
      await wake?.({ kind: "revert", number });
    const pull = listed ?? (snapshot && (await unlisted(repo, snapshot)));
    if (!pull) return snapshot && forLessonsAlone(repo, snapshot);
    await new NumberSet(repo.wiring, OPEN_PULLS).change({ add: [number] });
    await tendLedger(repo);
    return candidateOf(repo, pull, firstSeenAt);
  },
};

export async function pullsAt(repo: RepoContext, commit: string, queued?: number): Promise<number[]> {
  await openPullsOf(repo).catchUp();
  const numbers = openPullsOf(repo)
    .at(commit)
    .map(({ number }) => number);
  if (numbers.length > 0 || commit === repo.setup.commit) return numbers;
  const known = await new NumberSet(repo.wiring, QUEUED_PULLS).all();
  // One that a person has queued may not be among them.
  for (const number of new Set([...known, ...(queued ? [queued] : [])])) {
    if (!openPullsOf(repo).get(number)) continue;
    const snapshot = await repo.wiring.forge.pulls.snapshot(number).catch(unlessGone);
    if (snapshot?.queue.entry?.groupCommit === commit) numbers.push(number);
  }
  return numbers;
}

/** The pull requests that a look at another has given work to. */
export function relatedPulls(repo: RepoContext, { plan, done }: Settled<PullPlan>): number[] {
  // Those with one head share one check. Only news wakes them, or they would wake each other for ever.
  const hasNews = done.some(({ outcome }) => !["not-sent", "failed", "refused"].includes(outcome));
  const sameHead = openPullsOf(repo).sameHeadAs(plan.pull);
  const numbers = hasNews ? sameHead.map(({ number }) => number) : [];
  return plan.nextInLine === undefined ? numbers : [...numbers, plan.nextInLine];
}

async function inQueueOrder(repo: RepoContext, pulls: PullRequest[]): Promise<PullRequest[]> {
  const placed = [];
  for (const pull of pulls) {
    // An author's damaged ledger fails their own pull requests when those are looked at, and no others.
    const tier = await authorTrust(repo, pull).then(
      (trust) => trust.tier,
      (): Tier => "untrusted",
    );
    placed.push({ pull, place: Date.parse(pull.createdAt) - HEAD_START[tier] });
  }
  return placed.sort((one, other) => one.place - other.place).map(({ pull }) => pull);
}

/** Those that have ended, and are not yet in the trust ledger. */
async function newlyEnded({ wiring }: RepoContext, open: PullRequest[]): Promise<PullRequest[]> {
  const stored = new NumberSet(wiring, OPEN_PULLS);
  const before = new Set(await stored.all());
  const numbers = new Set(open.map(({ number }) => number));
  const ended: PullRequest[] = [];
  const remove: number[] = [];
  for (const number of before) {
    if (numbers.has(number)) continue;
    const isCounted = (await pullRecord(wiring, number).load()).value.outcome !== undefined;
    const snapshot = isCounted ? undefined : await wiring.forge.pulls.snapshot(number).catch(unlessGone);
    if (snapshot) ended.push(snapshot.pull);
    else remove.push(number);
    if (!snapshot && !isCounted) await noteDeletedPull(wiring, number);
  }
  await stored.change({ add: [...numbers].filter((number) => !before.has(number)), remove });
  await new NumberSet(wiring, QUEUED_PULLS).change({ remove });
  return ended;
}

/** One that is too new for the listing, or whose ending is still to be counted. */
async function unlisted({ wiring }: RepoContext, snapshot: PullSnapshot): Promise<PullRequest | undefined> {
  const { state, number } = snapshot.pull;
  if (state === "open") return snapshot.pull;
  const { outcome, reopenings = 0 } = (await pullRecord(wiring, number).load()).value;
  // It may have been reopened and have ended in another way, all between two looks.
  const isOwed = outcome
    ? snapshot.reopenedBy.length > reopenings
    : (await new NumberSet(wiring, OPEN_PULLS).has(number)) ||
      (snapshot.ending !== undefined && (await isNewEnding(wiring, snapshot.ending.at)));
  return isOwed ? snapshot.pull : undefined;
}

async function forLessonsAlone(repo: RepoContext, snapshot: PullSnapshot): Promise<Candidate | undefined> {
  const { value: record } = await pullRecord(repo.wiring, snapshot.pull.number).load();
  return ifUnanswered(repo, snapshot.pull, await lessonOrders(repo, snapshot, record));
}

/** Where a listing does not show every comment, the sweep's reading of the newest ones has to. */
function withNewestComments(repo: RepoContext, listed: Candidate[]): Candidate[] {
  if (!repo.wiring.forge.pulls.listsMissComments) return listed;
  const comments = repo.cache(NewestComments).on("pull").toReversed();
  const newest = new Map(comments.map(({ item, id }) => [item.number, id]));
  return listed.map((one) => ({ ...one, fingerprint: digest([one.fingerprint, newest.get(one.number)]) }));
}

function candidateOf(
  repo: RepoContext,
  pull: PullRequest,
  firstSeenAt: number,
  isNextInLine?: boolean,
): Candidate {
  const { policy, reviewId, inspectionId, fault } = repo.setup;
  const sameHead = openPullsOf(repo).sameHeadAs(pull);
  // One that shares its head with an active one would hold their common check for ever.
  const isIdle = [pull, ...sameHead].every(({ updatedAt }) => Date.parse(updatedAt) < firstSeenAt - IDLE);
  const related = [
    sameHead.map(({ number, updatedAt }) => [number, updatedAt]),
    stackedOn(repo, pull)?.number,
    isNextInLine,
  ];
  // One that waits for an update is behind already. Each merge would otherwise cost a look at the whole line.
  const listed = isNextInLine === undefined ? pull : { ...pull, baseCommit: undefined };
  return {
    number: pull.number,
    title: pull.title,
    fingerprint: digest([listed, related, policy, reviewId, inspectionId, fault?.message]),
    // Installing Reeve should not wake years of abandoned pull requests.
    isLeftAlone: async () =>
      isIdle && (await pullRecord(repo.wiring, pull.number).load()).version === undefined,
  };
}

/** A deleted pull request gets no last visit. */
async function noteDeletedPull(wiring: Wiring, number: number): Promise<void> {
  const ended = { ...ENDED, state: "closed", reason: "It is gone from the forge." } as const;
  await pullRecord(wiring, number).amend((record) =>
    record.overview ? { ...record, overview: { ...record.overview, ...ended } } : record,
  );
}
