import { parseDocument } from "yaml";
import { z } from "zod";
import type { Tree } from "../forge/port.ts";
import { decodeText } from "../text/decode.ts";

type Files = Pick<Tree, "list" | "read">;

export type Workflow = {
  path: string;
  text: string;
  /** What `workflow_run` knows it by. */
  name: string;
  isReeves: boolean;
  /** Whether it can report a check on a pull request. */
  isCi: boolean;
};

const FOLDERS = [".github/workflows", ".gitea/workflows"];
const CI_EVENTS = ["pull_request", "pull_request_target", "push", "merge_group"];
const OTHER_CI = /^(\.(travis|drone|woodpecker|cirrus|appveyor)\.ya?ml|azure-pipelines\.ya?ml|Jenkinsfile)$/i;
const OTHER_CI_FOLDERS = [".circleci", ".buildkite", ".woodpecker"];

const Events = z.union([
  z.string().transform((event) => [event]),
  z.array(z.string()),
  z.record(z.string(), z.unknown()).transform((events) => Object.keys(events)),
]);
const Heading = z.object({ name: z.coerce.string().nullish(), on: Events });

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

export async function readWorkflows(files: Files): Promise<Workflow[]> {
  const workflows: Workflow[] = [];
  for (const folder of FOLDERS) {
    for (const name of (await files.list(folder)).filter((one) => /\.ya?ml$/i.test(one))) {
      const bytes = await files.read(`${folder}/${name}`);
      if (bytes) workflows.push(workflowOf(`${folder}/${name}`, decodeText(bytes).replace(/\r\n?/g, "\n")));
    }
  }
  return workflows;
}

function workflowOf(path: string, text: string): Workflow {
  const { name, on = [] } = Heading.safeParse(parseYaml(text)).data ?? {};
  const isReeves = text.includes("secrets.REEVE_STATE_KEY");
  const isCi = !isReeves && on.some((event) => CI_EVENTS.includes(event));
  return { path, text, name: name || path, isReeves, isCi };
}

/** Whether any file sets up a CI service. One that is set up elsewhere shows only in its checks. */
export async function hasCiFiles(files: Files, workflows: Workflow[]): Promise<boolean> {
  if (workflows.some(({ isCi }) => isCi)) return true;
  if ((await files.list("")).some((name) => OTHER_CI.test(name))) return true;
  for (const folder of OTHER_CI_FOLDERS) if ((await files.list(folder)).length > 0) return true;
  return false;
}
