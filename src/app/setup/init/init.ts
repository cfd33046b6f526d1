import { RepositoryFiles } from "../../../policy/load.ts";
import type { Host } from "../../host.ts";
import { readWorkflows } from "../workflows.ts";
import { type Answers, answersFrom, type InitOptions } from "./answers.ts";
import { filesFor, type PlannedFile } from "./files.ts";
import { nextSteps } from "./next-steps.ts";
import { readableIn } from "./readable.ts";
import { type Survey, survey } from "./survey.ts";

type Outcome = "wrote" | "replaced" | "unchanged" | "kept";

/** What a person is asked, where there is one. */
export type Questions = {
  answers(defaults: Answers, found: Survey): Promise<Answers>;
  mayReplace(path: string): Promise<boolean>;
};

/** Writes a repository's set-up. `onFile` hears of each file at once, since a later one may fail. */
export async function init(
  host: Host,
  options: InitOptions,
  questions: Questions | undefined,
  onFile: (file: PlannedFile & { outcome: Outcome }) => void,
) {
  const defaults = answersFrom(options, host.env);
  const found = await survey(host, options);
  const { tree } = found;
  const answers = (await questions?.answers(defaults, found)) ?? defaults;
  async function outcomeFor({ path, text, exists, isShared }: PlannedFile): Promise<Outcome> {
    if (!exists) return "wrote";
    if ((await tree.text(path)) === text) return "unchanged";
    return !isShared && (options.force || (await questions?.mayReplace(path))) ? "replaced" : "kept";
  }

  // Every question comes before the first write, so that cancelling leaves nothing behind.
  const plan = [];
  for (const file of await filesFor(answers, found)) plan.push({ ...file, outcome: await outcomeFor(file) });
  for (const file of plan) {
    if (file.outcome === "wrote" || file.outcome === "replaced") await tree.write(file.path, file.text);
    onFile(file);
  }

  const hasPolicy = plan.some(({ role, outcome }) => role === "policy" && outcome !== "kept");
  const isWorkflowNew = plan.some(({ role, outcome }) => role === "workflow" && outcome === "wrote");
  const needsKey = isWorkflowNew && !(await found.hasState());
  // Files that were kept count too. A faulty policy is for `doctor` to report.
  const policy = await new RepositoryFiles(tree).policy().catch(() => undefined);
  const job = (await readWorkflows(readableIn(tree), found.forge)).find(({ reeve }) => reeve)?.reeve;
  return {
    inherited: hasPolicy ? found.inherited.notes : [],
    steps: nextSteps({ answers, found, hasPolicy, isWorkflowNew, needsKey, policy, job }, host.env),
  };
}
