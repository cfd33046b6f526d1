import type { Inspection, SetupProblem } from "../../../adapters/forge/inspection.ts";
import type { Forge, Tree } from "../../../adapters/forge/port.ts";
import { isTrustedEvent, SCHEDULED_JOB, STANDARD_JOB } from "../../../domain/own-job.ts";
import { globMatcher } from "../../../text/globs.ts";
import { literalPattern, PERMISSIONS } from "../init/workflow.ts";
import { credentialOf, type Value } from "../job-token.ts";
import { hasCiFiles, type ReevesJob, readWorkflows, type Workflow } from "../workflows.ts";
import type { Notes } from "./checklist.ts";

/** What the default branch's files say about how Reeve and CI are run. */
export type WorkflowFacts = Awaited<ReturnType<typeof checkWorkflows>>;

type Hosted = Workflow & { reeve: ReevesJob };

export async function checkWorkflows(notes: Notes, forge: Forge, inspection: Inspection | undefined) {
  const tree = await forge.files.defaultBranch();
  const workflows = await readWorkflows(tree, forge.dialect);
  const hosted = workflows.filter((one): one is Hosted => one.reeve !== undefined);
  /** Reeve's jobs that may write, with what each acts with. */
  const jobs: { job: ReevesJob; credential: Value }[] = [];
  for (const workflow of hosted) {
    const job = workflow.reeve;
    // A called workflow gets its secrets from the caller, under any names.
    const secrets = workflow.triggers.workflow_call
      ? undefined
      : await inspection?.actions?.secretNames(job.environment);
    const credential = credentialOf(job, secrets);
    if (!/^true$/i.test(job.inputs["dry-run"] ?? "")) jobs.push({ job, credential });
    const faults = [...unsafeTriggers(workflow, forge.repository.defaultBranch), ...inJob(job, credential)];
    const delays = missingTriggers(workflow, workflows);
    for (const { problem, cure } of faults) notes.fault(`${workflow.path}: ${problem}`, cure);
    for (const { problem, cure } of delays) notes.warning(`${workflow.path}: ${problem}`, cure);
    if (faults.length + delays.length === 0) notes.ok(`${workflow.path} runs Reeve.`);
  }
  const isScheduled = await checkScheduledJob(notes, tree, inspection);
  if (hosted.length === 0 && !isScheduled) {
    const { workflowPath } = STANDARD_JOB;
    if (workflows.some(({ path }) => path === workflowPath)) {
      const message = `${workflowPath} is not valid YAML, or has no step that runs Reeve with a state key.`;
      notes.fault(message, "Mend it, or remove it and run `reeve init --action`.");
    } else notes.ok("No workflow runs Reeve, so it takes `reeve serve` or `reeve run`.");
  }
  return {
    hasCiFiles: await hasCiFiles(tree, workflows),
    ownJobs: hosted.map(({ reeve }) => reeve.name),
    isDryRun: hosted.length > 0 && jobs.length === 0,
    jobs,
  };
}

/** Resolves to whether there is such a job. */
async function checkScheduledJob(notes: Notes, tree: Tree, inspection: Inspection | undefined) {
  const { path } = SCHEDULED_JOB;
  if (!inspection?.scheduledJob || !(await tree.read(path))) return false;
  const { lacks, warnings } = await inspection.scheduledJob();
  const included = (await tree.ciFiles?.()) ?? [];
  if (included.length > 0 && !globMatcher(included)(path))
    lacks.unshift({
      problem: "no pipeline includes it.",
      cure: `Add it under \`include\` in ${included[0]}.`,
    });
  for (const { problem, cure } of lacks) notes.fault(`${path}: ${problem}`, cure);
  for (const { problem, cure } of warnings) notes.warning(`${path}: ${problem}`, cure);
  if (lacks.length + warnings.length === 0) notes.ok(`${path} runs Reeve on a schedule.`);
  return true;
}

function unsafeTriggers({ triggers }: Hosted, defaultBranch: string): SetupProblem[] {
  const { branches, tags, "tags-ignore": otherTags } = triggers.push ?? {};
  const isPushSafe = !tags && !otherTags && branches?.every((branch) => branch === defaultBranch);
  return Object.keys(triggers)
    .filter(
      (event) => !isTrustedEvent(event) && event !== "workflow_call" && !(event === "push" && isPushSafe),
    )
    .map((event) => ({
      problem: `it runs on ${event}, where Reeve refuses its secrets, since a branch's own copy could get them.`,
      cure: "Take that trigger out.",
    }));
}

function inJob({ id, name, permissions, inputs }: ReevesJob, credential: Value): SetupProblem[] {
  const faults: SetupProblem[] = [];
  if (name.toLowerCase() !== (inputs["job-name"] || id).toLowerCase()) {
    faults.push({
      problem:
        "Reeve is not told the job's name, so it would wait for its own job, and later take it for CI.",
      cure: `Give the step the input \`job-name: ${name}\`.`,
    });
  }
  if (credential === "empty") {
    faults.push({
      problem: "a secret that it signs in with is not set, so every run fails.",
      cure: "Set the secrets behind both `app-id` and `app-private-key`, or else only the one behind `token`.",
    });
  }
  const mayUseJobsToken =
    credential === "job" ||
    (credential === "unknown" && /github[._]token/i.test(inputs.token ?? "github.token"));
  const granted = (scope: string) =>
    typeof permissions === "string" ? permissions.replace(/-all$/, "") : permissions?.[scope];
  const lacked = PERMISSIONS.filter(({ scope, level }) => ![level, "write"].includes(granted(scope) ?? ""));
  if (mayUseJobsToken && lacked.length > 0) {
    faults.push({
      problem: `the job is not granted ${lacked.map(({ scope, level }) => `${scope}: ${level}`).join(", ")}.`,
      cure: "Add that under the job's `permissions`.",
    });
  }
  return faults;
}

function missingTriggers({ triggers, path }: Hosted, workflows: Workflow[]): SetupProblem[] {
  const watched = triggers.workflow_run?.workflows ?? [];
  const isWatched = (name: string) =>
    watched.some((pattern) => [name, literalPattern(name), "*", "**"].includes(pattern));
  const delays = workflows
    .filter((one) => one.isCi && one.path !== path && !isWatched(one.name))
    .map(({ name }) => ({
      problem: `the end of ${name} starts no run, so a merge waits for the next event.`,
      cure: "List it under `workflow_run`.",
    }));
  const unscheduled = {
    problem: "it has no schedule, so people's reviews and dropped runs go unseen.",
    cure: "Add `schedule` to its triggers.",
  };
  return triggers.schedule ? delays : [...delays, unscheduled];
}
