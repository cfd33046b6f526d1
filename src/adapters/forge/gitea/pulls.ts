import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { PullRequest, PullSnapshot } from "../../../domain/pull.ts";
import { unreadable } from "../http.ts";
import { type Ended, MOST_RECENTLY_UPDATED, type Pulls, type UpdatedPull } from "../port.ts";
import { readChange } from "./change.ts";
import { readChecks } from "./checks.ts";
import type { Client } from "./client.ts";
import { readComments } from "./comments.ts";
import { readConflicts } from "./conflicts.ts";
import { readProtection } from "./protection.ts";
import { ListedPull, type PullState, readPull, toPull } from "./pull-state.ts";
import { readReviews, readTimelineOfReviews, submittedReviews } from "./reviews.ts";
import { listOf, Time } from "./schemas.ts";
import { readThreads } from "./threads.ts";
import { actorsOf, changedSince } from "./timeline.ts";
import { ifSwitchedOn } from "./units.ts";
import { type SharedBy, sharedContexts } from "./workflows.ts";

const CHECKING_PAUSES_MS = [200, 400];

/** As the list of issues shows it. Only that list can be asked for a time, and it runs no git for each entry. */
const ClosedPull = z
  .object({
    number: z.int(),
    updated_at: Time,
    closed_at: Time.nullish(),
    pull_request: z.object({ merged: z.boolean() }).nullish(),
  })
  .transform(
    ({ number, updated_at, closed_at, pull_request }): Ended => ({
      number,
      updatedAt: updated_at,
      endedAt: closed_at ?? updated_at,
      isMerged: pull_request?.merged === true,
    }),
  );

export function giteaPulls(client: Client): Pulls {
  const sharedBy = sharedContexts(client);
  return {
    listOpen: () => ifSwitchedOn(client, "pulls", () => listOpen(client)),
    async recentlyUpdated() {
      const pulls: UpdatedPull[] = [];
      for (const reply of await client.list(
        "pulls?state=all&sort=recentupdate",
        ListedPull,
        MOST_RECENTLY_UPDATED,
      )) {
        const open = reply.state === "open" ? await toPull(client, reply) : undefined;
        pulls.push({ number: reply.number, updatedAt: reply.updated_at, open });
      }
      return pulls;
    },
    endedSince(time) {
      const path = `issues?type=pulls&state=closed&since=${new Date(time).toISOString()}`;
      return ifSwitchedOn(client, "pulls", () => client.list(path, ClosedPull));
    },
    newestFrom: (branch) => newestFrom(client, branch, "all"),
    snapshot: (number) => readSnapshot(client, number, sharedBy),
    change: (pull) => readChange(client, pull),
    changedSince: (pull, comment) => changedSince(client, pull, comment.id),
    close: (number) => client.write("PATCH", `pulls/${number}`, { state: "closed" }),
  };
}

async function listOpen(client: Client): Promise<PullRequest[]> {
  const pulls: PullRequest[] = [];
  for (const reply of await client.list("pulls?state=open&sort=oldest", ListedPull)) {
    pulls.push(await toPull(client, reply));
  }
  return pulls;
}

/** Only Forgejo can filter by head branch. Gitea lists the newest first, so only a miss reads every page. */
export async function newestFrom(
  client: Client,
  branch: string,
  state: "open" | "all",
): Promise<PullRequest | undefined> {
  const path = `pulls?state=${state}&head=${encodeURIComponent(branch)}`;
  const [own] = await ifSwitchedOn(client, "pulls", async () => {
    for await (const page of client.eachPage(path, listOf(ListedPull))) {
      const found = page.filter(
        ({ head, base }) => head.label === branch && head.repo?.full_name === base.repo?.full_name,
      );
      if (found.length > 0) return found;
    }
    return [];
  });
  return own && toPull(client, own);
}

async function readSnapshot(client: Client, number: number, sharedBy: SharedBy): Promise<PullSnapshot> {
  const state = await readCheckedPull(client, number);
  const [comments, reviews, checks, conflicts] = await Promise.all([
    readComments(client, number),
    readReviews(client, number),
    readChecks(client, state.pull.head, sharedBy(state.pull)).catch(unreadable),
    readConflicts(client, state).catch(unreadable),
  ]);
  const timeline = await readTimelineOfReviews(client, number, reviews);
  const rules = await readProtection(client, { ...state, reviews, checks }).catch(unreadable);
  const { pull, ending } = state;
  return {
    pull,
    comments,
    reviews: submittedReviews(reviews, timeline),
    threads: await readThreads(client, pull, reviews, timeline),
    reviewDecision: rules?.reviewDecision ?? "unknown",
    checks,
    requiredChecks: rules?.requiredChecks,
    conflicts: conflicts ?? "unknown",
    protection: rules?.protection ?? "unknown",
    dismissesApprovals: rules?.dismissesApprovals ?? false,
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
