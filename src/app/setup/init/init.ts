import { Readable, Writable } from "node:stream";
import { RepositoryFiles } from "../../../policy/load.ts";
import { EXIT, type ExitCode, type Host } from "../../host.ts";
import { painter, printLines } from "../../output.ts";
import { readWorkflows } from "../workflows.ts";
import type { WorkingTree } from "../working-tree.ts";
import { answersFrom, type InitOptions } from "./answers.ts";
import { type Draft, draftsFor } from "./drafts.ts";
import { nextSteps } from "./next-steps.ts";
import type { Terminal } from "./questions.ts";
import { readableIn } from "./readable.ts";
import { survey } from "./survey.ts";

type Fate = "wrote" | "replaced" | "unchanged" | "kept";

const questions = () => import("./questions.ts");

export async function init(host: Host, options: InitOptions): Promise<ExitCode> {
  const defaults = answersFrom(options, host.env);
  const found = await survey(host, options);
  const terminal = options.yes || host.env.CI ? undefined : terminalOf(host);
  const answers = terminal ? await (await questions()).ask(terminal, defaults, options, found) : defaults;

  // Every question comes before the first write, so that cancelling leaves nothing behind.
  const mayReplace = async (path: string) =>
    options.force || (terminal && (await questions()).askYes(terminal, `Replace ${path}?`));
  const plan: (Draft & { fate: Fate })[] = [];
  for (const draft of await draftsFor(answers, found)) {
    plan.push({ ...draft, fate: await fateOf(draft, found.tree, mayReplace) });
  }

  const paint = painter(host);
  for (const { path, text, fate, isShared } of plan) {
    if (fate === "wrote" || fate === "replaced") await found.tree.write(path, text);
    const whyKept = isShared ? "it has other jobs too, so edit it by hand" : "it exists; --force replaces it";
    const why = fate === "kept" ? ` (${whyKept})` : "";
    printLines(host, [`${paint(fate.padEnd(9), fate === "kept" ? "yellow" : "green")} ${paint(path)}${why}`]);
  }

  const fateFor = (role: Draft["role"]) => plan.find((draft) => draft.role === role)?.fate;
  const hasPolicy = fateFor("policy") !== "kept";
  const isWorkflowNew = fateFor("workflow") === "wrote";
  const needsKey = isWorkflowNew && !(await found.hasState());
  // Files that were kept count too. A faulty policy is for `doctor` to report.
  const policy = await new RepositoryFiles(found.tree).policy().catch(() => undefined);
  const workflows = await readWorkflows(
    readableIn(found.tree, () => {}),
    found.forge,
  );
  const job = workflows.find(({ reeve }) => reeve)?.reeve;
  const section = (heading: string, lines: string[]) =>
    lines.length > 0 ? ["", paint(heading, "bold"), ...lines.map((line) => `  ${paint(line)}`)] : [];
  printLines(host, [
    ...section("From your earlier set-up", hasPolicy ? found.inherited.notes : []),
    ...section(
      "Next",
      nextSteps({ answers, found, hasPolicy, isWorkflowNew, needsKey, policy, job }, host.env),
    ),
  ]);
  return EXIT.clear;
}

function terminalOf({ stdin, stdout: output }: Host): Terminal | undefined {
  const input = output.isTTY ? stdin() : undefined;
  return input?.isTTY && input instanceof Readable && output instanceof Writable
    ? { input, output }
    : undefined;
}

async function fateOf(
  { path, text, exists, isShared }: Draft,
  tree: WorkingTree,
  mayReplace: (path: string) => Promise<boolean | undefined>,
): Promise<Fate> {
  if (!exists) return "wrote";
  if ((await tree.text(path)) === text) return "unchanged";
  return !isShared && (await mayReplace(path)) ? "replaced" : "kept";
}
