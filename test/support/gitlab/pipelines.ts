import type { Job, MergeRequest, Pipeline, Project, Status, User } from "./state.ts";
import { added, type World } from "./world.ts";

export const latestJobs = ({ jobs }: Pipeline) => jobs.filter(({ isRetried }) => !isRetried);

/** An external status counts as any job does. */
export function statusOf(pipeline: Pipeline): Status {
  const isIgnored = (job: Job) => job.allowsFailure && ["failed", "canceled", "manual"].includes(job.status);
  const all = latestJobs(pipeline).map((job) => (isIgnored(job) ? "success" : job.status));
  const only = (...some: Status[]) => all.every((status) => some.includes(status));
  if (only("skipped")) return all.length > 0 ? "skipped" : "created";
  if (only("success", "skipped")) return "success";
  if (only("created")) return "created";
  if (only("canceled", "success", "skipped")) return "canceled";
  if (only("pending", "created", "skipped")) return "pending";
  if (all.includes("running") || all.includes("pending")) return "running";
  if (all.includes("manual")) return "manual";
  return all.includes("created") ? "running" : "failed";
}

type NewPipeline = Pick<Pipeline, "sha" | "ref" | "source" | "user" | "mergeRequest">;

export function createPipeline(world: World, project: Project, parts: NewPipeline): Pipeline {
  const ids = { id: world.nextId(), iid: project.pipelines.length + 1 };
  const pipeline = added(project.pipelines, { ...ids, project, ...parts, at: world.tick(), jobs: [] });
  if (parts.mergeRequest) parts.mergeRequest.headPipeline = pipeline;
  else makeHead(pipeline);
  return pipeline;
}

/** For every merge request from its branch, if it is of that branch's tip. */
export function makeHead(pipeline: Pipeline): void {
  const { project, ref, sha } = pipeline;
  if (project.branches.get(ref)?.sha !== sha) return;
  for (const request of [project, project.forkedFrom].flatMap((one) => one?.mergeRequests ?? []))
    if (request.source === project && request.sourceBranch === ref) request.headPipeline = pipeline;
}

/** Earlier jobs of that name count as retried. */
export function addJob(world: World, pipeline: Pipeline, parts: Omit<Job, "id" | "at">): Job {
  for (const job of pipeline.jobs) if (job.name === parts.name) job.isRetried = true;
  const job = added(pipeline.jobs, { ...parts, id: world.nextId(), at: world.tick() });
  world.hooks.pipeline(pipeline);
  return job;
}

/** A job in the pipeline that a push of that commit started. */
export function runJob(
  world: World,
  project: Project,
  {
    sha,
    ref,
    user,
    ...job
  }: { sha: string; ref: string; user: User } & Partial<Job> & Pick<Job, "name" | "status">,
): Job {
  const pipeline =
    project.pipelines.findLast((one) => one.sha === sha && one.ref === ref && one.source === "push") ??
    createPipeline(world, project, { sha, ref, source: "push", user });
  return addJob(world, pipeline, { kind: "build", user, ...job });
}

/** Newest first, of all its versions. */
export function pipelinesOf(request: MergeRequest): Pipeline[] {
  const isOfBranch = ({ project, ref, sha }: Pipeline) =>
    project === request.source &&
    ref === request.sourceBranch &&
    request.versions.some(({ head }) => head.sha === sha);
  return [...new Set([request.project, request.source])]
    .flatMap(({ pipelines }) => pipelines)
    .filter((pipeline) => pipeline.mergeRequest === request || isOfBranch(pipeline))
    .sort((one, other) => other.id - one.id);
}
