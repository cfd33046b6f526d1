import { digest } from "../../domain/digest.ts";
import type { PullRequest } from "../../domain/pull.ts";
import { DAY } from "../backoff.ts";
import type { Candidate, Lane } from "../pass.ts";
import { noteRepository } from "../repository-record.ts";
import type { Steward } from "../steward.ts";
import { type PullPlan, settlePull } from "./item.ts";
import { pullRecord } from "./record.ts";

const IDLE = 7 * DAY;

export const pullLane: Lane<PullPlan> = {
  // Each merge changes what the next pull request would merge into.
  concurrency: 1,
  settle: settlePull,
  async candidates(steward) {
    const firstSeenAt = await noteRepository(steward.wiring, steward.setup.policy);
    const pulls = await steward.listOpenPulls();
    // A pull request's gate depends on the others with its head, so it is looked at again after them.
    const again = pulls.filter((pull) => steward.twinsOf(pull).some(({ number }) => number > pull.number));
    return [...pulls, ...again].map((pull) => candidateOf(steward, pull, firstSeenAt));
  },
};

function candidateOf(steward: Steward, pull: PullRequest, firstSeenAt: number): Candidate {
  const { policy, reviewId, fault } = steward.setup;
  const twins = steward.twinsOf(pull);
  // One that shares its head with an active one would hold their common check for ever.
  const isIdle = [pull, ...twins].every(({ updatedAt }) => Date.parse(updatedAt) < firstSeenAt - IDLE);
  return {
    number: pull.number,
    title: pull.title,
    fingerprint: digest([
      pull,
      twins.map(({ number, updatedAt }) => [number, updatedAt]),
      policy,
      reviewId,
      fault?.message,
    ]),
    // Installing Reeve should not wake years of abandoned pull requests.
    isLeftAlone: async () =>
      isIdle && (await pullRecord(steward.wiring, pull.number).load()).version === undefined,
  };
}
