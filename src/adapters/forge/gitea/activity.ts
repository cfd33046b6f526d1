import { type Activity, MOST_RECENTLY_UPDATED, type UpdatedPull } from "../activity-port.ts";
import type { Client } from "./client.ts";
import { ListedPull, toPull } from "./pull-state.ts";

const RECENT = "pulls?state=all&sort=recentupdate";

export function giteaActivity(client: Client): Activity {
  return {
    async recentPulls() {
      const pulls: UpdatedPull[] = [];
      for (const reply of await client.list(RECENT, ListedPull, MOST_RECENTLY_UPDATED)) {
        const open = reply.state === "open" ? await toPull(client, reply) : undefined;
        pulls.push({ number: reply.number, updatedAt: reply.updated_at, open });
      }
      return pulls;
    },
  };
}
