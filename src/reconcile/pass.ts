import { digest } from "../domain/digest.ts";
import { isRateLimit } from "../domain/errors.ts";
import type { PullRequest } from "../domain/pull.ts";
import { may } from "../policy/abilities.ts";
import { DAY } from "./backoff.ts";
import type { Settled } from "./loop.ts";
import { type PullPlan, settlePull } from "./pull/item.ts";
import { pullRecord } from "./pull/record.ts";
import { repositoryRecord } from "./repository-record.ts";
import type { Schedule } from "./schedule.ts";
import type { Steward } from "./steward.ts";

const IDLE_PULL = 7 * DAY;

export type Report = { number: number; title: string } & (
  | ({ result: "settled" } & Settled<PullPlan>)
  | { result: "left-alone" }
  | { result: "failed"; error: unknown }
);

/** Takes each open pull request that is due through the loop. One that fails does not stop the others. */
export async function* pass(steward: Steward, schedule: Schedule): AsyncGenerator<Report> {
  const firstSeenAt = await noteRepository(steward);
  const pulls = await steward.listOpenPulls();
  schedule.keepOnly(pulls.map(({ number }) => number));
  // A pull request's gate depends on the others with its head, so it is looked at again after them.
  const again = pulls.filter((pull) => steward.twinsOf(pull).some(({ number }) => number > pull.number));
  for (const pull of [...pulls, ...again]) {
    const { number, title } = pull;
    const fingerprint = fingerprintOf(steward, pull);
    if (!schedule.isDue(number, fingerprint, steward.wiring.now())) continue;
    try {
      if (await isDormant(steward, pull, firstSeenAt)) {
        schedule.rest(number, fingerprint);
        yield { number, title, result: "left-alone" };
        continue;
      }
      const settled = await settlePull(steward, number);
      schedule.settled(number, fingerprint, settled.plan.lookAgainAt, steward.wiring.now());
      yield { number, title, result: "settled", ...settled };
    } catch (error) {
      if (isRateLimit(error)) throw error;
      schedule.failed(number, fingerprint, steward.wiring.now());
      yield { number, title, result: "failed", error };
    }
  }
}

/** Changes when the listing shows anything that could change a decision. */
function fingerprintOf(steward: Steward, pull: PullRequest): string {
  const twins = steward.twinsOf(pull).map(({ number, updatedAt }) => [number, updatedAt]);
  return digest([pull, twins, steward.setup.policy, steward.setup.reviewId, steward.setup.fault?.message]);
}

async function noteRepository({ wiring, setup }: Steward): Promise<number> {
  const document = repositoryRecord(wiring);
  const now = wiring.now().toISOString();
  const voice = { comment: may(setup.policy, "comment"), check: may(setup.policy, "check") };
  const { value } = wiring.dryRun
    ? await document.load()
    : await document.amend((record) => ({ ...record, firstSeenAt: record.firstSeenAt ?? now, voice }));
  return Date.parse(value.firstSeenAt ?? now);
}

/** Installing Reeve should not wake years of abandoned pull requests. */
async function isDormant(steward: Steward, pull: PullRequest, firstSeenAt: number): Promise<boolean> {
  // One that shares its head with an active one would hold their common check for ever.
  const family = [pull, ...steward.twinsOf(pull)];
  if (family.some(({ updatedAt }) => Date.parse(updatedAt) >= firstSeenAt - IDLE_PULL)) return false;
  return (await pullRecord(steward.wiring, pull.number).load()).version === undefined;
}
