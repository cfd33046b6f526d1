import { z } from "zod";
import { isRateLimit } from "../../../domain/errors.ts";
import type { Client } from "./client.ts";

const IS_ON = {
  issues: z
    .object({ has_issues: z.boolean(), external_tracker: z.object({}).nullish() })
    .transform(({ has_issues, external_tracker }) => has_issues && !external_tracker),
  pulls: z
    .object({ has_pull_requests: z.boolean(), mirror: z.boolean(), empty: z.boolean() })
    .transform(({ has_pull_requests, mirror, empty }) => has_pull_requests && !mirror && !empty),
};

/** Where a repository has no issues or pull requests of its own, Gitea answers 404, as it does when it is lost. */
export async function ifSwitchedOn<T>(
  client: Client,
  unit: keyof typeof IS_ON,
  list: () => Promise<T[]>,
): Promise<T[]> {
  try {
    return await list();
  } catch (error) {
    if (isRateLimit(error) || (await client.get("", IS_ON[unit]))) throw error;
    return [];
  }
}
