import { z } from "zod";
import { type Activity, MOST_RECENTLY_UPDATED } from "../activity-port.ts";
import type { Client } from "./client.ts";
import { ListedPull } from "./listed.ts";

const RECENT = { state: "all", sort: "updated", direction: "desc", per_page: MOST_RECENTLY_UPDATED };

export function createActivity(client: Client): Activity {
  return {
    async recentPulls() {
      const pulls = await client.get("/repos/{owner}/{repo}/pulls", RECENT, z.array(ListedPull));
      return pulls.map((pull) => ({
        number: pull.number,
        updatedAt: pull.updatedAt,
        open: pull.state === "open" ? pull : undefined,
      }));
    },
  };
}
