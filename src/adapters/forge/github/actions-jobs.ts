// No fine-grained token may read check runs on a private repository. The jobs of Actions, which are check
// runs too, can be read through the Actions API. They are given here as GraphQL would give them.
import { z } from "zod";
import { type Client, PAGE_SIZE } from "./client.ts";
import { onStatus } from "./failure.ts";
import { ACTIONS, type RunNode } from "./workflow-runs.ts";

const RUNS = "/repos/{owner}/{repo}/actions/runs";
const ID_ON_GITHUB_COM = 15368;

/** Jobs for any other event, such as a schedule or a comment, are no part of a commit's rollup. */
const ROLLUP_EVENTS = [
  "push",
  "pull_request",
  "pull_request_target",
  "pull_request_review",
  "merge_group",
  "deployment",
  "deployment_status",
  "dynamic",
];

/** Of the runs that GitHub starts by itself, only these are in the rollup. Its agents', such as Copilot's, are not. */
const LISTED_DYNAMIC = /^dynamic\/(github-code-(scanning|quality)|dependabot|dependency-graph|pages)\//;

/** A job that is wrongly taken to be in the rollup would hide a check run of another App. */
const isInRollup = ({ event, path }: { event: string; path: string }) =>
  event === "dynamic" ? LISTED_DYNAMIC.test(path) : ROLLUP_EVENTS.includes(event);

const Word = z.string().transform((word) => word.toUpperCase());
const Run = z.object({
  id: z.number(),
  name: z.string().nullish(),
  path: z.string(),
  event: z.string(),
  workflow_id: z.number(),
  status: Word.nullable(),
  conclusion: Word.nullable(),
  created_at: z.string(),
});
const Runs = z.object({ total_count: z.number(), workflow_runs: z.array(Run) });
const Job = z.object({
  id: z.number(),
  name: z.string(),
  status: Word,
  conclusion: Word.nullable(),
  html_url: z.string().nullable(),
  started_at: z.string().nullable(),
  completed_at: z.string().nullable(),
});

async function listRuns(client: Client, commit: string) {
  const first = await client.get(RUNS, { head_sha: commit, per_page: PAGE_SIZE }, Runs);
  if (first.total_count <= first.workflow_runs.length) return first.workflow_runs;
  // A branch's tip gathers runs for every comment and schedule, and GitHub lists only the newest 1,000.
  const runs = first.workflow_runs.filter(({ event }) => !ROLLUP_EVENTS.includes(event));
  for (const event of ROLLUP_EVENTS)
    runs.push(...(await client.list(RUNS, { head_sha: commit, event }, Run, "workflow_runs")));
  return runs;
}

/** Every workflow run on the commit, and the jobs that its rollup holds: those of each run's last attempt. */
export async function readActions(client: Client, commit: string) {
  const listed = await listRuns(client, commit);
  const { id: appId } = await client
    .get("/apps/{app_slug}", { app_slug: ACTIONS }, z.object({ id: z.number() }))
    .catch(onStatus([403, 404], () => ({ id: ID_ON_GITHUB_COM })));
  const runs: RunNode[] = [];
  const jobs = [];
  for (const run of listed.toSorted((one, other) => one.id - other.id)) {
    const checkSuite: RunNode = {
      id: String(run.id),
      createdAt: run.created_at,
      status: run.status ?? "QUEUED",
      conclusion: run.conclusion,
      app: { databaseId: appId, slug: ACTIONS },
      workflowRun: {
        databaseId: run.id,
        event: run.event,
        file: { path: run.path.replace(/@.*/, "") },
        workflow: { id: String(run.workflow_id), name: run.name ?? undefined },
      },
    };
    runs.push(checkSuite);
    if (!isInRollup(run)) continue;
    for (const job of await client.list(`${RUNS}/{run_id}/jobs`, { run_id: run.id }, Job, "jobs")) {
      jobs.push({
        __typename: "CheckRun",
        databaseId: job.id,
        name: job.name,
        status: job.status,
        conclusion: job.conclusion,
        title: null,
        detailsUrl: job.html_url,
        startedAt: job.started_at,
        completedAt: job.completed_at,
        checkSuite,
      });
    }
  }
  return { runs, jobs };
}
