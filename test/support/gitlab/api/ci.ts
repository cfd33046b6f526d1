import { holds } from "../git.ts";
import { addJob, createPipeline, latestJobs, makeHead, pipelinesOf, statusOf } from "../pipelines.ts";
import { type Job, may, type Pipeline, protectionsOf } from "../state.ts";
import { commitIn } from "./commits.ts";
import { fullPipelineEntity, pipelineEntity, userEntity } from "./entities.ts";
import {
  byId,
  type Call,
  found,
  isTrue,
  listed,
  listIn,
  mergeRequestIn,
  needs,
  oneOf,
  type Routes,
  refuse,
  required,
} from "./route.ts";

const pipelineIn = ({ project, params }: Call) => found(byId(project.pipelines, params.pipeline_id));
const isOpen = ({ status }: Job) => ["created", "pending", "running"].includes(status);

const sharedEntity = (job: Job, { ref }: Pipeline) => ({
  id: job.id,
  ref,
  status: job.status,
  name: job.name,
  created_at: job.at,
  started_at: job.status === "pending" ? null : job.at,
  finished_at: isOpen(job) ? null : job.at,
  allow_failure: job.allowsFailure ?? false,
  coverage: null,
});

const statusEntity = (call: Call, [job, pipeline]: [Job, Pipeline]) => ({
  ...sharedEntity(job, pipeline),
  sha: pipeline.sha,
  target_url: job.targetUrl ?? null,
  description: job.description ?? null,
  pipeline_id: pipeline.id,
  author: userEntity(call, job.user),
});

const jobEntity = (call: Call, job: Job, pipeline: Pipeline) => ({
  ...sharedEntity(job, pipeline),
  stage: "test",
  tag: false,
  user: userEntity(call, job.user),
  pipeline: pipelineEntity(call, pipeline),
  web_url: `${call.world.urlOf(pipeline.project)}/-/jobs/${job.id}`,
  ...(job.downstream && { downstream_pipeline: pipelineEntity(call, job.downstream) }),
});

/** Neither list holds an external status. */
function listJobs(call: Call, kind: Job["kind"]) {
  const [pipeline, scope] = [pipelineIn(call), listIn(call.params.scope)];
  const jobs = (isTrue(call.params.include_retried) ? pipeline.jobs : latestJobs(pipeline)).filter(
    (job) => job.kind === kind && (scope.length === 0 || scope.includes(job.status)),
  );
  return listed(call, jobs.reverse(), (_, job) => jobEntity(call, job, pipeline));
}

function jobIn({ project, params }: Call): [Job, Pipeline] {
  const pipeline = project.pipelines.find(({ jobs }) => byId(jobs, params.job_id));
  const job = pipeline && byId(pipeline.jobs, params.job_id);
  return [found(job?.kind === "external" ? undefined : job), pipeline];
}

const retry = ({ world, user }: Call, pipeline: Pipeline, job: Job) =>
  addJob(world, pipeline, { ...job, status: "pending", user, isRetried: false });

export const ciRoutes: Routes = {
  /** It takes the right to read jobs, which nobody has where CI/CD is turned off. */
  "GET /projects/:id/pipelines"(call) {
    if (call.project.settings.builds_access_level === "disabled") refuse(403);
    const { sha, ref, source, status, sort } = call.params;
    const pipelines = call.project.pipelines.filter(
      (one) =>
        (sha ?? one.sha) === one.sha &&
        (ref ?? one.ref) === one.ref &&
        (source ? one.source === source : one.source !== "parent_pipeline") &&
        (!status || statusOf(one) === status),
    );
    return listed(call, sort === "asc" ? pipelines : pipelines.reverse(), pipelineEntity);
  },
  "GET /projects/:id/merge_requests/:iid/pipelines": (call) =>
    listed(call, pipelinesOf(mergeRequestIn(call)), pipelineEntity),
  "GET /projects/:id/pipelines/:pipeline_id": (call) => fullPipelineEntity(call, pipelineIn(call)),
  "GET /projects/:id/pipelines/:pipeline_id/jobs": (call) => listJobs(call, "build"),
  "GET /projects/:id/pipelines/:pipeline_id/bridges": (call) => listJobs(call, "bridge"),
  "POST /projects/:id/pipelines/:pipeline_id/retry"(call) {
    needs(call, "developer");
    const pipeline = pipelineIn(call);
    for (const job of latestJobs(pipeline))
      if (job.kind === "build" && ["failed", "canceled"].includes(job.status)) retry(call, pipeline, job);
    return fullPipelineEntity(call, pipeline);
  },
  "GET /projects/:id/jobs/:job_id": (call) => jobEntity(call, ...jobIn(call)),
  "POST /projects/:id/jobs/:job_id/retry"(call) {
    needs(call, "developer");
    const [job, pipeline] = jobIn(call);
    if (isOpen(job) || job.isRetried) refuse(403, "403 Forbidden - Job is not retryable");
    return jobEntity(call, retry(call, pipeline, job), pipeline);
  },

  /** Of all this project's pipelines for the commit, so one name can come several times. */
  "GET /projects/:id/repository/commits/:sha/statuses"(call) {
    const { ref, name, pipeline_id, all, sort } = call.params;
    const { sha } = commitIn(call);
    const statuses = call.project.pipelines
      .filter(
        (one) => one.sha === sha && (ref ?? one.ref) === one.ref && Number(pipeline_id ?? one.id) === one.id,
      )
      .flatMap((one) => (isTrue(all) ? one.jobs : latestJobs(one)).map((job): [Job, Pipeline] => [job, one]))
      .filter(([job]) => (name ?? job.name) === job.name)
      .sort(([one], [other]) => one.id - other.id);
    return listed(call, sort === "desc" ? statuses.reverse() : statuses, statusEntity);
  },

  /** It joins the commit's newest pipeline, or makes one, which can then pass for CI. */
  "POST /projects/:id/statuses/:sha"(call) {
    const { world, project, user, params } = call;
    required(params, "state");
    oneOf(params, "state", ["pending", "running", "success", "failed", "canceled", "skipped"]);
    needs(call, "developer");
    const commit = commitIn(call);
    const matching = project.pipelines.findLast(
      ({ id, sha, ref }) =>
        sha === commit.sha && (params.ref ?? ref) === ref && Number(params.pipeline_id ?? id) === id,
    );
    if (params.pipeline_id && !matching) refuse(404, "404 Pipeline for pipeline_id, sha and ref Not Found");
    const holding = [...project.branches].filter(([, tip]) => holds(tip, commit)).map(([name]) => name);
    const ref = found(params.ref ?? matching?.ref ?? holding.sort()[0], "References for commit");
    const pipeline =
      matching ?? createPipeline(world, project, { sha: commit.sha, ref, source: "external", user });
    if (
      protectionsOf(project, ref).length > 0 &&
      !may("merge", user, project, ref) &&
      !may("push", user, project, ref)
    )
      refuse(403);
    for (const field of ["description", "target_url"])
      if ([...(params[field] ?? "")].length > 255)
        refuse(400, { [field]: ["is too long (maximum is 255 characters)"] });
    const name = params.name ?? params.context ?? "default";
    const parts = { status: params.state, description: params.description, targetUrl: params.target_url };
    const open = latestJobs(pipeline).find(
      (job) => job.kind === "external" && job.name === name && job.user === user && isOpen(job),
    );
    if (open && (params.state === "pending" || params.state === open.status)) {
      const event = params.state === "pending" ? "enqueue" : "run";
      refuse(
        400,
        `Cannot transition status via :${event} from :${open.status} (Reason(s): Status cannot transition via "${event}")`,
      );
    }
    const job = open
      ? Object.assign(open, parts)
      : addJob(world, pipeline, { name, user, kind: "external", ...parts });
    if (open) world.hooks.pipeline(pipeline);
    makeHead(pipeline);
    return statusEntity(call, [job, pipeline]);
  },
};
