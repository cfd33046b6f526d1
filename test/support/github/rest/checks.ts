import { latestRuns, latestStatuses } from "../protection.ts";
import type { App, CheckRun, RunAnnotation } from "../state.ts";
import {
  type Call,
  found,
  paged,
  Refusal,
  type Routes,
  repositoryOf,
  requireWrite,
  userJson,
} from "./route.ts";
import { workflowRunRoutes } from "./workflow-runs.ts";

const LONGEST_DESCRIPTION = 140;
const LONGEST_TITLE = 255;

const runJson = ({ id, commit, name, status, conclusion, title, summary, annotations }: CheckRun) => ({
  id,
  name,
  status,
  conclusion,
  head_sha: commit,
  output: { title, summary, annotations_count: annotations.length },
});

function appOf(call: Call): App {
  if (!call.caller.app) throw new Refusal(403, "You must authenticate via a GitHub App.");
  requireWrite(call, "checks");
  return call.caller.app;
}

const runOf = (call: Call) =>
  found(repositoryOf(call).runs.find(({ id }) => id === Number(call.parameters.check_run_id)));

function knownCommit({ world }: Call, sha = ""): string {
  if (!world.git.commits.has(sha)) throw new Refusal(422, `No commit found for SHA: ${sha}`);
  return sha;
}

function checkAnnotations({ body }: Call): void {
  const isInvalid = ({ start_line, end_line, title = "", message }: RunAnnotation) =>
    start_line < 1 || end_line < start_line || message === "" || [...title].length > LONGEST_TITLE;
  if (body.output?.annotations?.some(isInvalid)) throw new Refusal(422, "Validation Failed: annotations");
}

/** A run that has a conclusion stays finished, and annotations are appended. */
function update(run: CheckRun, { body }: Call): CheckRun {
  run.conclusion = body.conclusion ?? run.conclusion;
  run.status = run.conclusion ? "completed" : (body.status ?? run.status);
  run.url = body.details_url ?? run.url;
  run.title = body.output?.title ?? run.title;
  run.summary = body.output?.summary ?? run.summary;
  run.annotations.push(...(body.output?.annotations ?? []));
  return run;
}

export const checkRoutes: Routes = {
  ...workflowRunRoutes,

  "repos/get-combined-status-for-ref": (call) => {
    const repository = repositoryOf(call);
    const { ref = "" } = call.parameters;
    const sha = repository.branches.get(ref)?.sha ?? ref;
    return { json: { sha, total_count: latestStatuses(repository, sha).length } };
  },

  "repos/create-commit-status": (call) => {
    requireWrite(call, "statuses");
    const { context = "default", state, description = null, target_url: url = null } = call.body;
    if (description?.length > LONGEST_DESCRIPTION) throw new Refusal(422, "description is too long");
    if (/[\u{10000}-\u{10ffff}]/u.test(description ?? ""))
      throw new Refusal(422, "description doesn't accept 4-byte Unicode");
    const commit = knownCommit(call, call.parameters.sha);
    const creator = call.caller.user;
    const { id } = call.world.setStatus(repositoryOf(call), {
      commit,
      context,
      state,
      description,
      url,
      creator,
    });
    return { status: 201, json: { id, context, state, description, creator: userJson(creator) } };
  },

  "checks/create": (call) => {
    checkAnnotations(call);
    const given = { app: appOf(call), name: call.body.name, commit: knownCommit(call, call.body.head_sha) };
    return { status: 201, json: runJson(update(call.world.addRun(repositoryOf(call), given), call)) };
  },

  "checks/update": (call) => {
    const run = runOf(call);
    if (run.app !== appOf(call))
      throw new Refusal(403, "Check run can only be modified by the App that created it.");
    checkAnnotations(call);
    return { json: runJson(update(run, call)) };
  },

  "checks/rerequest-run": (call) => {
    const { commit, name, app } = runOf(call);
    if (app !== appOf(call)) throw new Refusal(403, "This check run does not belong to the App.");
    call.world.addRun(repositoryOf(call), { commit, name, app });
    return { status: 201, json: {} };
  },

  "checks/list-annotations": (call) => paged(call, runOf(call).annotations),

  "checks/list-for-ref": (call) => {
    const { ref = "", check_name: name, app_id: appId, filter } = call.parameters;
    const repository = repositoryOf(call);
    const runs = (filter === "all" ? repository.runs : latestRuns(repository, ref))
      .filter(
        (run) =>
          run.commit === ref && (!name || run.name === name) && (!appId || run.app.id === Number(appId)),
      )
      .reverse();
    return paged(call, runs, (page) => ({ total_count: runs.length, check_runs: page.map(runJson) }));
  },
};
