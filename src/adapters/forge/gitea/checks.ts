import { z } from "zod";
import type { Check } from "../../../domain/pull.ts";
import { groupBy } from "../../../text/group-by.ts";
import { afterAttempt } from "../check-attempts.ts";
import type { Checks } from "../port.ts";
import type { Client } from "./client.ts";
import { Author, listOf, Time } from "./schemas.ts";
import type { Sharing } from "./workflows.ts";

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

/** Actions posts a cancelled job as a failure, and on Forgejo a skipped one as a success. The words vary by version. */
function detailOf({ description, status }: Status): string {
  if (/^(Has been cancelled$|Canceled after \d)/.test(description) && status === "failure")
    return "cancelled";
  return description === "Has been skipped" ? "skipped" : status;
}

const Latest = z.object({ statuses: listOf(Status) });

/** The newest status of each context. Given `sharing`, a pass that may hide another job does not count. */
export async function readChecks(client: Client, commit: string, sharing?: Sharing): Promise<Check[]> {
  // The default order is by the second, and ties could repeat or vanish between pages.
  const statuses = await client.list(`commits/${commit}/statuses?sort=highestindex`, Status);
  const newest = new Map<string, Check>();
  const finished = new Map<string, Check>();
  for (const status of statuses.sort((one, other) => one.id - other.id)) {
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
  for (const check of await falsePasses(client, commit, statuses, newest, sharing))
    newest.set(check.name, check);
  return [...newest.values()];
}

const isOfActions = ({ target_url }: Status) => target_url.includes("/actions/runs/");

/**
 * What stands in place of a pass, where two workflows have one name and so do their jobs. Gitea 1.27 keeps
 * them apart, and only its combined status tells such a job from an earlier run of the same one. Other servers
 * keep the last to report, and may drop a status that repeats the state before it, so only the files tell.
 * No server keeps apart the jobs of one file.
 */
async function falsePasses(
  client: Client,
  commit: string,
  statuses: Status[],
  newest: Map<string, Check>,
  sharing: Sharing | undefined,
): Promise<Check[]> {
  const ofPassed = (status: Status) => isOfActions(status) && newest.get(status.context)?.state === "passed";
  const isOverlaid = (status: Status) => ofPassed(status) && STATES[status.status] !== "passed";
  const shared: Check[] = [];
  const inOneFile: Check[] = [];
  for (const [context, status] of new Map(statuses.filter(ofPassed).map((one) => [one.context, one]))) {
    const { files: sharedBy, jobs } = (await sharing?.(context)) ?? {};
    if (!sharedBy) continue;
    const held: Check = { ...toCheck(status), state: "pending", detail: "shared", sharedBy };
    if (jobs === undefined) shared.push(held);
    else if (passesInRun(statuses, status) < jobs) inOneFile.push(held);
  }
  const lastOfEachJob = new Map(statuses.map((one) => [`${one.context} ${one.target_url}`, one]));
  if (shared.length === 0 && ![...lastOfEachJob.values()].some(isOverlaid)) return inOneFile;

  const current = await readCombined(client, commit);
  // A job may have reported again since the list was read, and is then no second job.
  const standing = groupBy(
    statuses.filter(({ id }) => current.has(id)),
    ({ context }) => context,
  );
  return [
    ...inOneFile,
    ...shared.filter(({ name }) => (standing.get(name)?.length ?? 0) < 2),
    ...[...current.values()].filter(isOverlaid).map((status) => toCheck(status)),
  ];
}

/** How many jobs of that status's run have last passed or been skipped under its name. Each job has its own address. */
function passesInRun(statuses: Status[], { context, target_url }: Status): number {
  const run = target_url.replace(/(?<=\/jobs\/).*/, "");
  const ofRun = statuses.filter((one) => one.context === context && one.target_url.startsWith(run));
  const lastOfEachJob = new Map(ofRun.map((one) => [one.target_url, STATES[one.status]]));
  return [...lastOfEachJob.values()].filter((state) => state === "passed").length;
}

async function readCombined(client: Client, commit: string): Promise<Map<number, Status>> {
  const current = new Map<number, Status>();
  // Forgejo sends no total with an empty page.
  for (let page = 1, known = -1; known < current.size; page++) {
    known = current.size;
    const latest = await client.get(`commits/${commit}/status?limit=${client.pageSize}&page=${page}`, Latest);
    for (const status of latest.statuses) current.set(status.id, status);
  }
  return current;
}

function toCheck(reply: Status, startedAt = reply.created_at): Check {
  const { context, status, description, target_url, creator, created_at } = reply;
  return {
    name: context,
    state: STATES[status] ?? "pending",
    kind: "status",
    detail: detailOf(reply),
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
