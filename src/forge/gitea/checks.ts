import { z } from "zod";
import type { Check } from "../../domain/pull.ts";
import { afterAttempt } from "../check-attempts.ts";
import type { Checks } from "../port.ts";
import type { Client } from "./client.ts";
import { Author, Time } from "./schemas.ts";

const Status = z.object({
  /** Counts up within one commit. */
  id: z.int(),
  context: z.string(),
  status: z.string(),
  description: z.string(),
  target_url: z.string(),
  creator: Author,
  created_at: Time,
});
type Status = z.infer<typeof Status>;

const STATES: Record<string, Check["state"]> = {
  success: "passed",
  skipped: "passed",
  failure: "failed",
  error: "failed",
  warning: "failed",
};

/** Gitea Actions posts a cancelled job as a failure, and in older versions a skipped one as a success. */
const DETAILS = new Map([
  ["Has been cancelled", "cancelled"],
  ["Has been skipped", "skipped"],
]);

/** The newest status of each context. */
export async function readChecks(client: Client, commit: string): Promise<Check[]> {
  // The default order is by the second, and ties could repeat or vanish between pages.
  const statuses = await client.list(`commits/${commit}/statuses?sort=highestindex`, Status);
  const newest = new Map<string, Check>();
  const finished = new Map<string, Check>();
  for (const status of statuses.toSorted((one, other) => one.id - other.id)) {
    const [last, result] = [newest.get(status.context), finished.get(status.context)];
    const isUnderWay = last?.state === "pending";
    const own = toCheck(status, isUnderWay ? last.startedAt : undefined);
    // A skipped job may share its name with one that ran, and says nothing of how that ended.
    const isNewRun = isUnderWay && result?.state === "failed";
    const check: Check =
      own.detail === "skipped" && result
        ? { ...result, ...(isNewRun && { wasSkippedSince: true }) }
        : afterAttempt(own, last);
    newest.set(status.context, check);
    if (check.state !== "pending") finished.set(status.context, check);
  }
  return [...newest.values()];
}

function toCheck(
  { context, status, description, target_url, creator, created_at }: Status,
  startedAt = created_at,
): Check {
  return {
    name: context,
    state: STATES[status] ?? "pending",
    kind: "status",
    detail: DETAILS.get(description) ?? status,
    summary: description,
    startedAt,
    updatedAt: created_at,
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
