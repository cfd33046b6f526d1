import { EXIT, type ExitCode, type Host } from "../../cli/host.ts";
import { painter, printLines } from "../../cli/output.ts";
import type { WorkingTree } from "../working-tree.ts";
import { answersFrom, type InitOptions } from "./answers.ts";
import { type Draft, draftsFor } from "./drafts.ts";
import { nextSteps } from "./next-steps.ts";
import { survey } from "./survey.ts";

type Fate = "wrote" | "replaced" | "unchanged" | "kept";

export async function init(host: Host, options: InitOptions): Promise<ExitCode> {
  const defaults = answersFrom(options, host.env);
  const found = await survey(host, options);
  const isAttended = !options.yes && !host.env.CI && host.stdout.isTTY && host.stdin().isTTY;
  const questions = isAttended ? await import("./questions.ts") : undefined;
  const answers = (await questions?.ask(defaults, options, found)) ?? defaults;

  // Every question comes before the first write, so that cancelling leaves nothing behind.
  const mayReplace = async (path: string) => options.force || questions?.askYes(`Replace ${path}?`);
  const plan: (Draft & { fate: Fate })[] = [];
  for (const draft of await draftsFor(answers, found)) {
    plan.push({ ...draft, fate: await fateOf(draft, found.tree, mayReplace) });
  }

  const paint = painter(host);
  for (const { path, text, fate } of plan) {
    if (fate === "wrote" || fate === "replaced") await found.tree.write(path, text);
    const why = fate === "kept" ? " (it exists; --force replaces it)" : "";
    printLines(host, [`${paint(fate.padEnd(9), fate === "kept" ? "yellow" : "green")} ${paint(path)}${why}`]);
  }

  const fateFor = (role: Draft["role"]) => plan.find((draft) => draft.role === role)?.fate;
  const hasPolicy = fateFor("policy") !== "kept";
  const section = (heading: string, lines: string[]) =>
    lines.length > 0 ? ["", paint(heading, "bold"), ...lines.map((line) => `  ${paint(line)}`)] : [];
  printLines(host, [
    ...section("From your earlier set-up", hasPolicy ? found.inherited.notes : []),
    ...section(
      "Next",
      nextSteps({ answers, found, hasPolicy, isWorkflowNew: fateFor("workflow") === "wrote" }, host.env),
    ),
  ]);
  return EXIT.clear;
}

async function fateOf(
  { path, text, exists }: Draft,
  tree: WorkingTree,
  mayReplace: (path: string) => Promise<boolean | undefined>,
): Promise<Fate> {
  if (!exists) return "wrote";
  if ((await tree.text(path)) === text) return "unchanged";
  return (await mayReplace(path)) ? "replaced" : "kept";
}
