// Checks are jobs and external statuses, one by one. A pipeline's own state includes Reeve's status, so it never passes anything.
import { z } from "zod";
import { isVerdictName } from "../../../domain/own.ts";
import { AWAITING_APPROVAL, type Check } from "../../../domain/pull.ts";
import { groupBy } from "../../../text/group-by.ts";
import { afterAttempt } from "../check-attempts.ts";
import { unreadable } from "../http.ts";
import type { Client } from "./client.ts";
import { parentsOf } from "./merge-base.ts";
import { type MergeRequest, PipelineReply, requestPath } from "./merge-request.ts";
import { Author, Id, Text, Time } from "./schemas.ts";
import { readSettings } from "./settings.ts";

const Status = z.object({
  id: z.int(),
  pipeline_id: z.int(),
  ref: Text,
  name: z.string(),
  status: z.string(),
  allow_failure: z.boolean().nullish(),
  description: Text,
  target_url: Text,
  author: Author,
  created_at: Time,
  started_at: Time.nullish(),
  finished_at: Time.nullish(),
});
export type Status = z.infer<typeof Status>;

export type Pipeline = Omit<z.infer<typeof PipelineReply>, "sha" | "project_id"> & { statuses: Status[] };

/** Those of exactly that commit in this project, oldest first. A scheduled one is about the hour, and may be Reeve's own job. */
export async function readPipelines(client: Client, commit: string): Promise<Pipeline[]> {
  const listed = await client.list(`pipelines?sha=${commit}`, PipelineReply).catch(ifCiIsOff(client));
  const kept = listed?.filter(({ sha, source }) => sha === commit && source !== "schedule");
  if (kept?.length === 0) return [];
  const statuses = await client.list(`repository/commits/${commit}/statuses?all=true`, Status);
  const byPipeline = groupBy(statuses, ({ pipeline_id }) => pipeline_id);
  const pipelines =
    kept ?? [...byPipeline].map(([id, [first]]) => ({ id, ref: first?.ref ?? "", ...UNLISTED }));
  return pipelines
    .map((pipeline) => ({ ...pipeline, statuses: byPipeline.get(pipeline.id) ?? [] }))
    .sort((one, other) => one.id - other.id);
}

const UNLISTED = { source: "external", status: "", web_url: "", created_at: "", updated_at: "" };

/** With CI/CD turned off, as for Jenkins, GitLab refuses to list pipelines, and still keeps statuses in them. */
const ifCiIsOff = (client: Client) => async (error: unknown) => {
  unreadable(error);
  if ((await readSettings(client)).builds_access_level !== "disabled") throw error;
  return undefined;
};

const isVerdict = ({ name }: Status) => isVerdictName(name);

/**
 * Where Reeve's status belongs: beside real results, so that it can fail a pipeline and never make one pass. Only
 * the head pipeline will do, since older releases make any of the branch's pipelines the head once it gets a status.
 */
export function homeOfVerdict(pipelines: Pipeline[], head: MergeRequest["head_pipeline"]) {
  const counts = (one: Status) => !isVerdict(one) && one.status !== "skipped" && one.status !== "manual";
  return pipelines.find(({ id, statuses }) => id === head?.id && statuses.some(counts));
}

export async function readChecks(client: Client, commit: string): Promise<Check[]> {
  return checksIn(client, await withChildren(client, await readPipelines(client, commit)));
}

/** What has tested the head: its own pipelines, and one on its merge with the target. */
export async function readHeadChecks(client: Client, request: MergeRequest): Promise<Check[]> {
  const [own, merged] = await Promise.all([
    readPipelines(client, request.sha),
    mergedResults(client, request),
  ]);
  const pipelines = [...own, ...merged];
  const checks = checksIn(client, await withChildren(client, pipelines));
  const home = homeOfVerdict(own, request.head_pipeline);
  // A newer pipeline lacks the verdict. Shown as unfinished, it is published again.
  const isStranded = home !== undefined && !home.statuses.some(isVerdict);
  // One that links to another merge request with this head would only go to that one's pipeline again.
  const isDue = ({ name, creator, url }: Check) =>
    isStranded && isVerdictName(name) && creator?.id === client.selfId && url === request.web_url;
  // Another service's status, such as that of a licence agreement, does not stand in for the project's jobs.
  const hasRunHere =
    request.head_pipeline?.source === "external"
      ? checks.some(({ name }) => !isVerdictName(name))
      : pipelines.some(({ source }) => source !== "external");
  return [
    ...checks.map((check): Check => (isDue(check) ? { ...check, state: "pending" } : check)),
    ...(hasRunHere ? [] : inFork(client, request)),
  ];
}

/**
 * Such a pipeline runs on a commit of GitLab's making, which counts only if it was made of this head. It is looked
 * for behind a branch's pipeline too, which a status from any service can have made the head pipeline.
 */
async function mergedResults(client: Client, { iid, sha, head_pipeline }: MergeRequest): Promise<Pipeline[]> {
  const refs = `refs/merge-requests/${iid}`;
  if (!head_pipeline || head_pipeline.ref === `${refs}/head`) return [];
  const ref = `${refs}/merge`;
  const candidates =
    head_pipeline.ref === ref
      ? [head_pipeline]
      : await client.list(`${requestPath(iid)}/pipelines`, PipelineReply);
  const newest = candidates.find((one) => one.ref === ref && one.project_id === client.id);
  if (!newest || (await parentsOf(client, newest.sha))[1] !== sha) return [];
  return readPipelines(client, newest.sha);
}

/** A fork's owner controls its runners and can post any status, so a pass there proves nothing. */
function inFork(client: Client, { sha, head_pipeline: pipeline }: MergeRequest): Check[] {
  if (!pipeline || pipeline.project_id === client.id || pipeline.sha !== sha) return [];
  const check = { kind: "run", summary: "", url: pipeline.web_url } as const;
  return pipeline.status === "failed"
    ? [{ ...check, name: "pipeline in the fork", state: "failed", detail: "failed" }]
    : [{ ...check, name: "pipeline in this project", state: "pending", detail: AWAITING_APPROVAL }];
}

const Trigger = z.object({
  id: z.int(),
  downstream_pipeline: z.object({ id: z.int(), project_id: Id, status: z.string() }).nullish(),
});

/** Unless it is told to wait, a trigger job passes once its child pipeline has begun. Here it takes that one's state. */
async function withChildren(client: Client, pipelines: Pipeline[]): Promise<Pipeline[]> {
  const seen: Pipeline[] = [];
  for (const { statuses, ...pipeline } of pipelines) {
    const mayTrigger = pipeline.source !== "external" && statuses.some(({ status }) => status === "success");
    const states = mayTrigger ? await childStates(client, pipeline.id) : undefined;
    const shown = statuses.map((one) =>
      one.status === "success" ? { ...one, status: states?.get(one.id) ?? one.status } : one,
    );
    seen.push({ ...pipeline, statuses: shown });
  }
  return seen;
}

/** By the trigger job's id. A pipeline in another project tests another commit, and counts only if it is waited for. */
async function childStates(client: Client, pipeline: number): Promise<Map<number, string>> {
  const states = new Map<number, string>();
  for (const { id, downstream_pipeline: child } of await client.list(
    `pipelines/${pipeline}/bridges`,
    Trigger,
  )) {
    if (child?.project_id !== client.id) continue;
    const below = child.status === "success" ? [...(await childStates(client, child.id)).values()] : [];
    states.set(id, below.find((state) => state !== "success" && state !== "skipped") ?? child.status);
  }
  return states;
}

const WORST_FIRST: Check["state"][] = ["failed", "pending", "passed"];
const rankOf = ({ state, detail }: Check) => WORST_FIRST.indexOf(state) + (detail === "skipped" ? 1 : 0);

/** The newest attempt of each job on each ref. Of a branch's and a merge request's job of one name, the worse. */
function checksIn(client: Client, pipelines: Pipeline[]): Check[] {
  const attempts = pipelines
    .flatMap(({ statuses, source }) => statuses.map((status) => ({ status, source })))
    .sort((one, other) => one.status.id - other.status.id);
  const newest = new Map<string, Check>();
  for (const { status, source } of attempts) {
    const key = JSON.stringify([status.name, isVerdict(status) ? status.author?.id : status.ref]);
    const [check, last] = [toCheck(client, status, source === "external"), newest.get(key)];
    const isMute = check.detail === "skipped" && last && last.state !== "pending";
    const skippedSince = last?.state === "failed" ? { wasSkippedSince: true as const } : {};
    newest.set(key, isMute ? { ...last, ...skippedSince } : afterAttempt(check, last));
  }
  const named = groupBy([...newest.values()], ({ name, creator }) =>
    isVerdictName(name) ? creator?.id : name,
  );
  const worst = [...named.values()].flatMap((same) => same.sort((a, b) => rankOf(a) - rankOf(b)).slice(0, 1));
  const lastOfEachRef = new Map(pipelines.map((pipeline) => [pipeline.ref, pipeline]));
  return [...worst, ...[...lastOfEachRef.values()].flatMap(withoutJobs)];
}

/** Its configuration is broken, or its jobs have yet to be made. */
function withoutJobs({ source, status, statuses, web_url, created_at, updated_at }: Pipeline): Check[] {
  if (source === "external" || statuses.length > 0 || status === "success") return [];
  const when = { startedAt: created_at, updatedAt: updated_at };
  return [{ name: "pipeline", kind: "run", summary: "", url: web_url, ...when, ...stateOf({ status }) }];
}

function stateOf(job: Pick<Status, "status" | "allow_failure">): Pick<Check, "state" | "detail"> {
  const { status, allow_failure: isOptional } = job;
  if (status === "success" || status === "skipped") return { state: "passed", detail: status };
  if (status === "manual")
    return isOptional
      ? { state: "passed", detail: "skipped" }
      : { state: "pending", detail: AWAITING_APPROVAL };
  if (status !== "failed" && status !== "canceled") return { state: "pending", detail: status };
  if (isOptional) return { state: "passed", detail: "neutral" };
  return { state: "failed", detail: status === "failed" ? status : "cancelled" };
}

/** A job has no address of its own, and its author is only whoever started the pipeline. */
function toCheck(client: Client, status: Status, isInExternalPipeline: boolean): Check {
  const { id, name, description, target_url, author, created_at, started_at, finished_at } = status;
  const source =
    isInExternalPipeline || target_url
      ? {
          kind: "status" as const,
          ...(author && { creator: author }),
          ...(target_url && { url: target_url }),
        }
      : { kind: "run" as const, url: `${client.webUrl}/-/jobs/${id}` };
  const updatedAt = finished_at ?? started_at ?? created_at;
  return { name, ...stateOf(status), summary: description, startedAt: created_at, updatedAt, ...source };
}
