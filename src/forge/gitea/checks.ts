import { z } from "zod";
import type { Check } from "../../domain/pull.ts";
import type { Checks } from "../port.ts";
import type { Client } from "./client.ts";
import { Author } from "./schemas.ts";

const Status = z.object({
  /** Counts up within one commit. */
  id: z.int(),
  context: z.string(),
  status: z.string(),
  description: z.string(),
  target_url: z.string(),
  creator: Author,
});
type Status = z.infer<typeof Status>;

const STATES: Record<string, Check["state"]> = {
  success: "passed",
  skipped: "passed",
  failure: "failed",
  error: "failed",
  warning: "failed",
};

/** The newest status of each context. */
export async function readChecks(client: Client, commit: string): Promise<Check[]> {
  // The default order is by the second, and ties could repeat or vanish between pages.
  const statuses = await client.list(`commits/${commit}/statuses?sort=highestindex`, Status);
  const oldestFirst = statuses.toSorted((one, other) => one.id - other.id);
  return [...new Map(oldestFirst.map((status) => [status.context, status])).values()].map(toCheck);
}

function toCheck({ context, status, description, target_url, creator }: Status): Check {
  return {
    name: context,
    state: STATES[status] ?? "pending",
    kind: "status",
    detail: status,
    summary: description,
    ...(creator && { creator }),
    ...(target_url && { url: target_url }),
  };
}

export function giteaChecks(client: Client): Checks {
  return {
    publish: (commit, { name, state, summary, url }) =>
      client.write("POST", `statuses/${commit}`, {
        context: name,
        state: state === "action-required" ? "failure" : state,
        description: summary,
        target_url: url,
      }),
  };
}
