import { setTimeout as sleep } from "node:timers/promises";
import { ServiceError } from "../../../domain/errors.ts";
import type { PullSnapshot } from "../../../domain/pull.ts";
import { readChecks } from "./checks.ts";
import type { Client } from "./client.ts";
import { readComments } from "./comments.ts";
import { readConflicts } from "./conflicts.ts";
import { readProtection } from "./protection.ts";
import { type PullState, readPull } from "./pull-state.ts";
import { readReviews, readTimelineOfReviews, submittedReviews } from "./reviews.ts";
import { readThreads } from "./threads.ts";
import { actorsOf } from "./timeline.ts";

const CHECKING_PAUSES_MS = [200, 400];

export async function readSnapshot(client: Client, number: number): Promise<PullSnapshot> {
  const state = await readCheckedPull(client, number);
  const [comments, reviews, checks, conflicts] = await Promise.all([
    readComments(client, number),
    readReviews(client, number),
    readChecks(client, state.pull.head).catch(unreadable),
    readConflicts(client, state).catch(unreadable),
  ]);
  const timeline = await readTimelineOfReviews(client, number, reviews);
  const protection = await readProtection(client, { ...state, reviews, checks }).catch(unreadable);
  const { pull, ending } = state;
  return {
    pull,
    comments,
    reviews: submittedReviews(reviews, timeline),
    threads: await readThreads(client, pull, reviews, timeline),
    reviewDecision: protection?.reviewDecision ?? "unknown",
    checks,
    requiredChecks: protection?.requiredChecks,
    conflicts: conflicts ?? "unknown",
    protection: protection?.standing ?? "unknown",
    dismissesApprovals: protection?.dismissesApprovals ?? false,
    stacked: false,
    reopenedBy: actorsOf(timeline, "reopen"),
    ending:
      ending && pull.state === "closed"
        ? { ...ending, by: actorsOf(timeline, "close").at(-1) ?? null }
        : ending,
    queue: { isEnabled: false },
  };
}

/** Gives Gitea a moment to finish its test merge. A draft is never mergeable, so it is not waited for. */
async function readCheckedPull(client: Client, number: number): Promise<PullState> {
  let state = await readPull(client, number);
  for (const pause of CHECKING_PAUSES_MS) {
    if (state.mergeable || state.pull.draft || state.pull.state !== "open") break;
    await sleep(pause);
    state = await readPull(client, number);
  }
  return state;
}

/** What the token may not read is unknown. An outage is no such thing, and fails the look. */
function unreadable(error: unknown): undefined {
  if (error instanceof ServiceError && !error.transient) return undefined;
  throw error;
}
