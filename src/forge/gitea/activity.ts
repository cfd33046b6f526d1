import { type Activity, MOST_RECENTLY_UPDATED, type UpdatedPull } from "../activity-port.ts";
import type { Client } from "./client.ts";
import { PullReply, toPull } from "./pull-state.ts";
import { listOf } from "./schemas.ts";

const RECENT = `pulls?state=all&sort=recentupdate&limit=${MOST_RECENTLY_UPDATED}`;

export function giteaActivity(client: Client): Activity {
  return {
    async recentPulls() {
      const pulls: UpdatedPull[] = [];
      for (const reply of await client.get(RECENT, listOf(PullReply))) {
        const open = reply.state === "open" ? await toPull(client, reply) : undefined;
        pulls.push({ number: reply.number, updatedAt: reply.updated_at, open });
      }
      return pulls;
    },
  };
}
