import { parseDocument } from "yaml";
import { z } from "zod";
import type { Forge, Tree } from "../../adapters/forge/port.ts";
import { CI_SERVICE_FILES, CI_SERVICE_FOLDERS } from "../../domain/ci-files.ts";
import { SCHEDULED_JOB, STANDARD_JOB } from "../../domain/own-job.ts";
import { decodeText } from "../../text/decode.ts";
import { globMatcher } from "../../text/globs.ts";

type Files = Pick<Tree, "list" | "read">;

// A part of the wrong shape counts as absent, and spoils no other.
const Text = z.union([z.string(), z.number(), z.boolean()]).transform(String).optional().catch(undefined);
const Settings = z.record(z.string(), Text).catch({});
const Names = z
  .union([z.string().transform((name) => [name]), z.array(z.coerce.string())])
  .optional()
  .catch(undefined);
const Permissions = z
  .union([z.string(), z.record(z.string(), z.string())])
  .optional()
  .catch(undefined);

const Trigger = z
  .object({ branches: Names, "branches-ignore": Names, tags: Names, "tags-ignore": Names, workflows: Names })
  .catch({});
type Trigger = z.infer<typeof Trigger>;
const Triggers = z.union([
  z.record(z.string(), Trigger),
  Names.transform((events = []) => Object.fromEntries(events.map((event): [string, Trigger] => [event, {}]))),
]);
const Step = z.object({ uses: Text, with: Settings, env: Settings });
const Job = z
  .object({
    name: Text,
    permissions: Permissions,
    environment: z.union([z.object({ name: Text }).transform(({ name }) => name), Text]),
    env: Settings,
    with: Settings,
    steps: z.array(Step).catch([]),
  })
  .catch({ environment: undefined, env: {}, with: {}, steps: [] });
const WorkflowFile = z
  .object({
    name: Text,
    on: Triggers,
    permissions: Permissions,
    env: Settings,
    jobs: z.record(z.string(), Job).catch({}),
  })
  .catch({ on: {}, env: {}, jobs: {} });
type WorkflowFile = z.infer<typeof WorkflowFile>;

export type ReevesJob = NonNullable<ReturnType<typeof reevesJobIn>>;
export type Workflow = ReturnType<typeof workflowOf>;

/** Gitea and Forgejo also run what is in GitHub's folder. */
const FOLDERS = {
  github: [".github/workflows"],
  gitea: [".github/workflows", ".gitea/workflows", ".forgejo/workflows"],
  gitlab: [],
};
const isCiService = globMatcher(CI_SERVICE_FILES, { anyCase: true });

/** Undefined for a text that is not YAML. */
export function parseYaml(text: string): unknown {
  const document = parseDocument(text, { logLevel: "silent", merge: true, uniqueKeys: false });
  try {
    return document.errors.length === 0 ? document.toJS() : undefined;
  } catch {
    // An alias that is unknown, or that multiplies without end.
    return undefined;
  }
}

export async function readWorkflows(files: Files, forge: Forge["dialect"]): Promise<Workflow[]> {
  const workflows: Workflow[] = [];
  for (const folder of FOLDERS[forge]) {
    for (const name of (await files.list(folder)).filter((one) => /\.ya?ml$/i.test(one))) {
      const bytes = await files.read(`${folder}/${name}`);
      if (bytes) workflows.push(workflowOf(`${folder}/${name}`, decodeText(bytes).replace(/\r\n?/g, "\n")));
    }
  }
  return workflows;
}

function workflowOf(path: string, text: string) {
  const file = WorkflowFile.parse(parseYaml(text));
  const parts = Object.values(file.jobs).flatMap((job) => [...job.steps, job]);
  const reeve = reevesJobIn(file);
  return {
    path,
    /** What `workflow_run` knows it by. */
    name: file.name || path,
    triggers: file.on,
    /** Every variable and input that it sets. */
    settings: [...parts.flatMap((part) => [part.with, part.env]), file.env].flatMap(
      Object.entries<string | undefined>,
    ),
    /** The repository's Actions variables that it reads. */
    variables: [...text.toUpperCase().matchAll(/\bVARS\.(\w+)/g)].map(([, name]) => name),
    reeve,
    /** Whether it can report a check on a pull request. */
    isCi: !reeve?.isAlone && path !== STANDARD_JOB.workflowPath && reachesPulls(file.on),
  };
}

/** The action can have any address, so the state key gives it away. A script that only uses the key is not it. */
function reevesJobIn({ jobs, env, permissions }: WorkflowFile) {
  for (const [id, job] of Object.entries(jobs)) {
    const step = job.steps.find(({ uses, with: inputs, env: own }) => {
      const key = inputs["state-key"];
      const hasKey = (key ?? { ...env, ...job.env, ...own }.REEVE_STATE_KEY) !== undefined;
      return uses !== undefined && hasKey && /reeve/i.test(`${uses} ${key}`);
    });
    if (!step) continue;
    return {
      id,
      /** What its check is called. */
      name: job.name ?? id,
      permissions: job.permissions ?? permissions,
      inputs: step.with,
      /** The variables that the workflow, the job and the step set. */
      env: { ...env, ...job.env, ...step.env },
      /** The deployment environment, which has secrets of its own. */
      environment: job.environment,
      /** The workflow has no other job. */
      isAlone: Object.keys(jobs).length === 1,
    };
  }
  return undefined;
}

/** A push to tags, or to a few named branches, is a release or a deployment. */
function reachesPulls({ pull_request, pull_request_target, push }: WorkflowFile["on"]): boolean {
  if (pull_request || pull_request_target) return true;
  if (push?.branches) return push.branches.some((branch) => branch.includes("*"));
  return push !== undefined && (push["branches-ignore"] !== undefined || !(push.tags ?? push["tags-ignore"]));
}

/** Whether any file sets up a CI service. One that is set up elsewhere shows only in its checks. */
export async function hasCiFiles(files: Files, workflows: Workflow[]): Promise<boolean> {
  if (workflows.some(({ isCi }) => isCi)) return true;
  for (const name of (await files.list("")).filter(isCiService)) {
    const bytes = name === SCHEDULED_JOB.pipelinePath ? await files.read(name) : undefined;
    // The pipeline that `init` writes runs nothing but Reeve.
    if (!bytes || decodeText(bytes).replace(/\r/g, "") !== SCHEDULED_JOB.pipeline) return true;
  }
  for (const folder of CI_SERVICE_FOLDERS) if ((await files.list(folder)).length > 0) return true;
  return false;
}
