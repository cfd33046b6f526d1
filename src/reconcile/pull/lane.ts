import { digest } from "../../domain/digest.ts";
import type { PullRequest } from "../../domain/pull.ts";
import type { Tier } from "../../domain/trust.ts";
import { DAY, HOUR } from "../backoff.ts";
import { noteDeletedPull } from "../overview/ended.ts";
import { type Candidate, type Lane, unlessGone } from "../pass.ts";
import { noteRepository, repositoryRecord } from "../repository-record.ts";
import type { Steward } from "../steward.ts";
import { tendLedger } from "../trust/tend.ts";
import { type PullPlan, settlePull } from "./item.ts";
import { pullRecord } from "./record.ts";

const IDLE = 7 * DAY;

/** A tier is worth this much waiting. Whoever has waited longer than that goes first, so nobody starves. */
const HEAD_START: Record<Tier, number> = {
  veteran: 48 * HOUR,
  established: 24 * HOUR,
  neutral: 12 * HOUR,
  probation: 6 * HOUR,
  untrusted: 0,
};

export const pullLane: Lane<PullPlan> = {
  // Each merge changes what the next pull request would merge into.
  concurrency: 1,
  settle: settlePull,
  async candidates(steward) {
    const firstSeenAt = await noteRepository(steward.wiring, steward.setup.policy);
    const open = await steward.listOpenPulls();
    const ended = await newlyEnded(steward, open);
    await tendLedger(steward);
    const queued = await inQueueOrder(steward, open);
    // A pull request's gate depends on the others with its head, so it is looked at again after them.
    const lastOfHead = new Map(queued.map((pull) => [pull.head, pull]));
    const again = queued.filter((pull) => lastOfHead.get(pull.head) !== pull);
    return [...ended, ...queued, ...again].map((pull) => candidateOf(steward, pull, firstSeenAt));
  },
  async candidate(steward, number) {
    const firstSeenAt = await noteRepository(steward.wiring, steward.setup.policy);
    // Only the listing shows its twins, and what it is stacked on.
    const open = (await steward.listOpenPulls()).find((pull) => pull.number === number);
    const pull = open ?? (await unlisted(steward, number));
    if (!pull) return undefined;
    await repositoryRecord(steward.wiring).amend((record) => ({
      ...record,
      pulls: [...new Set(record.pulls).add(number)],
    }));
    await tendLedger(steward);
    return candidateOf(steward, pull, firstSeenAt);
  },
};

async function inQueueOrder(steward: Steward, pulls: PullRequest[]): Promise<PullRequest[]> {
  const placed = [];
  for (const pull of pulls) {
    // An author's damaged ledger fails their own pull requests when their turn comes, and no others.
    const tier = await steward.trustOf(pull.author).then(
      (trust) => trust.tier,
      (): Tier => "untrusted",
    );
    placed.push({ pull, place: Date.parse(pull.createdAt) - HEAD_START[tier] });
  }
  return placed.sort((one, other) => one.place - other.place).map(({ pull }) => pull);
}

/** Those that were open at an earlier pass, have ended since, and are not yet in the trust ledger. */
async function newlyEnded({ wiring }: Steward, open: PullRequest[]): Promise<PullRequest[]> {
  const document = repositoryRecord(wiring);
  const numbers = new Set(open.map(({ number }) => number));
  const ended: PullRequest[] = [];
  const before = new Set((await document.load()).value.pulls);
  for (const number of before) {
    if (numbers.has(number) || (await pullRecord(wiring, number).load()).value.outcome) continue;
    const snapshot = await wiring.forge.pulls.snapshot(number).catch(unlessGone);
    if (snapshot) ended.push(snapshot.pull);
    else await noteDeletedPull(wiring, number);
  }
  await document.amend((record) => ({
    ...record,
    pulls: [
      ...numbers,
      ...ended.map(({ number }) => number),
      // A look at one pull request may have noted it meanwhile.
      ...(record.pulls ?? []).filter((number) => !before.has(number) && !numbers.has(number)),
    ],
  }));
  return ended;
}

/** One that is too new for the listing, or whose ending is still to be counted. */
async function unlisted({ wiring }: Steward, number: number): Promise<PullRequest | undefined> {
  const pull = (await wiring.forge.pulls.snapshot(number).catch(unlessGone))?.pull;
  if (pull?.state === "open") return pull;
  const wasSeenOpen = (await repositoryRecord(wiring).load()).value.pulls?.includes(number);
  return wasSeenOpen && !(await pullRecord(wiring, number).load()).value.outcome ? pull : undefined;
}

function candidateOf(steward: Steward, pull: PullRequest, firstSeenAt: number): Candidate {
  const { policy, reviewId, inspectionId, fault } = steward.setup;
  const twins = steward.twinsOf(pull);
  // One that shares its head with an active one would hold their common check for ever.
  const isIdle = [pull, ...twins].every(({ updatedAt }) => Date.parse(updatedAt) < firstSeenAt - IDLE);
  const related = [twins.map(({ number, updatedAt }) => [number, updatedAt]), steward.below(pull)?.number];
  return {
    number: pull.number,
    title: pull.title,
    fingerprint: digest([pull, related, policy, reviewId, inspectionId, fault?.message]),
    // Installing Reeve should not wake years of abandoned pull requests.
    isLeftAlone: async () =>
      isIdle && (await pullRecord(steward.wiring, pull.number).load()).version === undefined,
  };
}
