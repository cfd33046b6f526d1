import { commitNode } from "../graphql/commit.ts";
import type { CheckRun } from "../state.ts";
import { type Call, found, paged, Refusal, type Routes, repositoryOf } from "./route.ts";

/** The check runs of each workflow run. */
function workflowRuns(call: Call) {
  const suites = new Map<string, CheckRun[]>();
  for (const run of repositoryOf(call).runs.filter(({ workflow }) => workflow)) {
    const key = JSON.stringify([run.commit, run.workflow]);
    suites.set(key, [...(suites.get(key) ?? []), run]);
  }
  return [...suites.values()].map((jobs) => {
    const commit = commitNode(
      { ...repositoryOf(call), runs: jobs },
      call.world.git.commits.get(jobs[0].commit),
    );
    return { jobs, ...commit.checkSuites({ first: 1 }).nodes[0] };
  });
}

export const workflowRunRoutes: Routes = {
  "apps/get-by-slug": ({ world, parameters }) => {
    const { id, slug } = world.app(parameters.app_slug ?? "");
    return { json: { id, slug } };
  },

  "actions/list-workflow-runs-for-repo": (call) => {
    const { head_sha: commit, event } = call.parameters;
    const all = workflowRuns(call);
    const runs = all
      .filter(({ jobs: [job] }) => job.commit === (commit ?? job.commit))
      .filter(({ workflowRun }) => workflowRun.event === (event ?? workflowRun.event))
      .map(({ workflowRun: { databaseId, event, file, workflow }, status, conclusion, createdAt }) => ({
        id: databaseId,
        name: workflow.name,
        path: file?.path ?? `.github/workflows/${workflow.name}.yml`,
        event,
        workflow_id: all.findIndex(({ workflowRun }) => workflowRun.workflow.id === workflow.id) + 1,
        status: status.toLowerCase(),
        conclusion: conclusion?.toLowerCase() ?? null,
        created_at: createdAt,
      }))
      .reverse();
    return paged(call, runs, (page) => ({ total_count: runs.length, workflow_runs: page }));
  },

  "actions/re-run-workflow-failed-jobs": (call) => {
    const id = Number(call.parameters.run_id);
    const run = found(workflowRuns(call).find(({ workflowRun }) => workflowRun.databaseId === id));
    const latest = [...new Map<string, CheckRun>(run.jobs.map((job) => [job.name, job])).values()];
    if (latest.some(({ conclusion }) => !conclusion))
      throw new Refusal(403, "This workflow is already running");
    for (const { commit, name, app, workflow } of latest.filter(({ conclusion }) => conclusion === "failure"))
      call.world.addRun(repositoryOf(call), { commit, name, app, workflow });
    return { status: 201, json: {} };
  },

  "actions/list-jobs-for-workflow-run": (call) => {
    const id = Number(call.parameters.run_id);
    const run = found(workflowRuns(call).find(({ workflowRun }) => workflowRun.databaseId === id));
    const latest = new Map(run.jobs.filter(({ isJobless }) => !isJobless).map((job) => [job.name, job]));
    const jobs = [...latest.values()].map(({ id, name, status, conclusion, url, createdAt }) => ({
      id,
      name,
      status,
      conclusion,
      html_url: url,
      started_at: createdAt,
      completed_at: conclusion && createdAt,
    }));
    return paged(call, jobs, (page) => ({ total_count: jobs.length, jobs: page }));
  },
};
