import { z } from "zod";
import type { PullRequest } from "../../../domain/pull.ts";
import { oldestFirst } from "../listing.ts";
import { MOST_RECENTLY_UPDATED, type Pulls } from "../port.ts";
import { readChange } from "./change.ts";
import { readChangedSince } from "./changed-since.ts";
import type { Client } from "./client.ts";
import { ListedPull } from "./listed.ts";
import { PULL_FIELDS, PullNode, pullOf } from "./nodes.ts";
import { eachPage, PAGE_INFO, pageOf, query } from "./query.ts";
import { readSnapshot } from "./snapshot.ts";
import type { StandingQuery } from "./standing.ts";

const PULLS = "/repos/{owner}/{repo}/pulls";
const RECENT = { state: "all", sort: "updated", direction: "desc", per_page: MOST_RECENTLY_UPDATED };

const FROM_BRANCH = {
  what: "the query for a branch's pull requests",
  text: `query($owner: String!, $name: String!, $branch: String!, $states: [PullRequestState!], $after: String) {
    repository(owner: $owner, name: $name) {
      pullRequests(
        headRefName: $branch, states: $states, orderBy: { field: CREATED_AT, direction: DESC }, first: 20, after: $after
      ) { ${PAGE_INFO} nodes { isCrossRepository ${PULL_FIELDS} } }
    }
  }`,
  schema: z.object({
    repository: z.object({ pullRequests: pageOf(PullNode.extend({ isCrossRepository: z.boolean() })) }),
  }),
};

export function createPulls(client: Client, ask: StandingQuery): Pulls {
  return {
    listOpen: async () => oldestFirst(await client.list(PULLS, { state: "open" }, ListedPull)),
    async recentlyUpdated() {
      const pulls = await client.get(PULLS, RECENT, z.array(ListedPull));
      return pulls.map((pull) => ({ ...pull, open: pull.state === "open" ? pull : undefined }));
    },
    newestFrom: (branch) => newestFrom(client, branch, ["OPEN", "CLOSED", "MERGED"]),
    snapshot: (number) => readSnapshot(client, ask, number),
    change: (pull) => readChange(client, pull),
    changedSince: (pull, comment) => readChangedSince(client, pull, comment),
    async close(number) {
      await client.write(`PATCH ${PULLS}/{pull_number}`, { pull_number: number, state: "closed" });
    },
  };
}

export async function newestFrom(
  client: Client,
  branch: string,
  states: string[],
): Promise<PullRequest | undefined> {
  const page = async (after?: string) =>
    (await query(client, { ...FROM_BRANCH, variables: { branch, states, after } })).data.repository
      .pullRequests;
  for await (const nodes of eachPage(await page(), page)) {
    const own = nodes.find((node) => !node.isCrossRepository && node.headRefName === branch);
    if (own) return pullOf(own);
  }
  return undefined;
}
