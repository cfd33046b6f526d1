import type { PullRequest } from "../../../domain/pull.ts";
import { oldestFirst } from "../listing.ts";
import { MOST_RECENTLY_UPDATED, type Pulls, type UpdatedPull } from "../port.ts";
import { readChange } from "./change.ts";
import type { Client } from "./client.ts";
import { changedSince } from "./log.ts";
import { forkNames, isOpen, ListedRequest, pullReader, requestPath } from "./merge-request.ts";
import { snapshotReader } from "./snapshot.ts";

export function gitlabPulls(client: Client): Pulls {
  // Each poll would otherwise ask about every fork.
  const forkName = forkNames(client);
  /** One has no head until GitLab has prepared it. */
  const list = async (query: string, most?: number) =>
    (await client.list(`merge_requests?${query}`, ListedRequest, most)).filter(
      (one) => one.sha || !isOpen(one),
    );
  return {
    // GitLab touches a merge request for a note at most once a minute.
    listsMissComments: true,
    async listOpen() {
      const toPull = pullReader(client, forkName);
      const pulls: PullRequest[] = [];
      for (const request of await list("state=opened&order_by=created_at&sort=asc"))
        pulls.push(await toPull(request));
      return oldestFirst(pulls);
    },
    async recentlyUpdated() {
      const toPull = pullReader(client, forkName);
      const pulls: UpdatedPull[] = [];
      for (const request of await list("state=all&order_by=updated_at&sort=desc", MOST_RECENTLY_UPDATED)) {
        const open = isOpen(request) ? await toPull(request) : undefined;
        pulls.push({ number: request.iid, updatedAt: request.updated_at, open });
      }
      return pulls;
    },
    async endedSince(time) {
      const updated = await list(`state=all&updated_after=${new Date(time).toISOString()}`);
      return updated
        .filter((request) => !isOpen(request))
        .map(({ iid, state, updated_at, merged_at, closed_at }) => ({
          number: iid,
          updatedAt: updated_at,
          endedAt: (state === "merged" ? merged_at : closed_at) ?? updated_at,
          isMerged: state === "merged",
        }));
    },
    newestFrom: (branch) => newestFrom(client, branch, "all"),
    snapshot: snapshotReader(client),
    change: (pull) => readChange(client, pull),
    changedSince: (pull, comment) => changedSince(client, pull, comment),
    close: (number) => client.write("PUT", requestPath(number), { state_event: "close" }),
  };
}

export async function newestFrom(
  client: Client,
  branch: string,
  state: "opened" | "all",
): Promise<PullRequest | undefined> {
  const path = `merge_requests?state=${state}&source_branch=${encodeURIComponent(branch)}&order_by=created_at&sort=desc`;
  for await (const request of client.each(path, ListedRequest)) {
    if (request.source_project_id === client.id) return pullReader(client)(request);
  }
  return undefined;
}
