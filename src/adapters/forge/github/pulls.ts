import { z } from "zod";
import type { PullRequest } from "../../../domain/pull.ts";
import { oldestFirst } from "../listing.ts";
import { type Ended, MOST_RECENTLY_UPDATED, type Pulls } from "../port.ts";
import { readChange } from "./change.ts";
import { readChangedSince } from "./changed-since.ts";
import type { Client } from "./client.ts";
import { ListedPull } from "./listed.ts";
import type { MergeStateQuery } from "./merge-state.ts";
import { PULL_FIELDS, PullNode, pullOf } from "./nodes.ts";
import { pullPages } from "./query.ts";
import { completeSnapshot, SNAPSHOT } from "./snapshot.ts";

const PULLS = "/repos/{owner}/{repo}/pulls";
const NEWEST_FIRST = "orderBy: { field: CREATED_AT, direction: DESC }";
const RECENT = { state: "all", sort: "updated", direction: "desc", per_page: MOST_RECENTLY_UPDATED };
const CLOSED = { state: "closed", sort: "updated", direction: "desc", per_page: 30 };

const ClosedPull = z
  .object({
    number: z.int(),
    updated_at: z.string(),
    closed_at: z.string().nullable(),
    merged_at: z.string().nullable(),
  })
  .transform(
    ({ number, updated_at, closed_at, merged_at }): Ended => ({
      number,
      updatedAt: updated_at,
      endedAt: closed_at ?? updated_at,
      isMerged: merged_at !== null,
    }),
  );

export function createPulls(client: Client, queryState: MergeStateQuery): Pulls {
  return {
    listOpen: async () => oldestFirst(await client.list(PULLS, { state: "open" }, ListedPull)),
    async recentlyUpdated() {
      const pulls = await client.get(PULLS, RECENT, z.array(ListedPull));
      return pulls.map((pull) => ({ ...pull, open: pull.state === "open" ? pull : undefined }));
    },
    endedSince: (time) => endedSince(client, Date.parse(time)),
    newestFrom: (branch) => newestFrom(client, branch, "OPEN, CLOSED, MERGED"),
    snapshot: async (number) => (await completeSnapshot(client, await queryState(number, SNAPSHOT))).snapshot,
    change: (pull) => readChange(client, pull),
    changedSince: (pull, comment) => readChangedSince(client, pull, comment),
    async close(number) {
      await client.write(`PATCH ${PULLS}/{pull_number}`, { pull_number: number, state: "closed" });
    },
  };
}

/** The time is in no address, so that the first page stays the same request from sweep to sweep. */
async function endedSince(client: Client, time: number): Promise<Ended[]> {
  const found = new Map<number, Ended>();
  for (let page = 1; ; page++) {
    const pulls = await client.get(PULLS, { ...CLOSED, page }, z.array(ClosedPull));
    const recent = pulls.filter(({ updatedAt }) => Date.parse(updatedAt) >= time);
    const before = found.size;
    for (const pull of recent) found.set(pull.number, pull);
    if (recent.length < CLOSED.per_page || found.size === before) return [...found.values()];
  }
}

export async function newestFrom(
  client: Client,
  branch: string,
  states: string,
): Promise<PullRequest | undefined> {
  const listing = {
    what: "the query for a branch's pull requests",
    filter: `headRefName: ${JSON.stringify(branch)}, states: [${states}], first: 20, ${NEWEST_FIRST}`,
    fields: `isCrossRepository ${PULL_FIELDS}`,
    node: PullNode.extend({ isCrossRepository: z.boolean() }),
  };
  for await (const nodes of pullPages(client, listing)) {
    const own = nodes.find((node) => !node.isCrossRepository && node.headRefName === branch);
    if (own) return pullOf(own);
  }
  return undefined;
}
