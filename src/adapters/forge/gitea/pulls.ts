import type { PullRequest } from "../../../domain/pull.ts";
import { MOST_RECENTLY_UPDATED, type Pulls, type UpdatedPull } from "../port.ts";
import { readChange } from "./change.ts";
import type { Client } from "./client.ts";
import { ListedPull, toPull } from "./pull-state.ts";
import { listOf } from "./schemas.ts";
import { readSnapshot } from "./snapshot.ts";
import { changedSince } from "./timeline.ts";
import { ifSwitchedOn } from "./units.ts";

export function giteaPulls(client: Client): Pulls {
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
    newestFrom: (branch) => newestFrom(client, branch, "all"),
    snapshot: (number) => readSnapshot(client, number),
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
