import { PAUSE_LABEL } from "../../../adapters/forge/pause-label.ts";
import type { ProtectionPlan } from "../../../adapters/forge/port.ts";
import { type Paint, painter, paragraphs, printLines, section } from "../../../app/output.ts";
import { VERDICT_CHECK } from "../../../domain/own.ts";
import { type Cli, confirm, plain, print } from "../cli.ts";
import { REPOSITORY } from "../options.ts";

const ENDINGS = {
  "already-required": `"${VERDICT_CHECK}" is already required. Nothing was changed.`,
  shown: "Nothing was changed. To make the change, add --yes.",
  required: `"${VERDICT_CHECK}" is now required. Keep Reeve running: a pull request needs its verdict to merge.`,
};

export function definePause({ program, host }: Cli): void {
  async function setPause(repository: string | undefined, on: boolean) {
    const app = await import("../../../app/controls.ts");
    const { slug, hasQueues, wasOn } = await app.setPause(host, repository, on);
    const paused = [
      `Reeve is ${wasOn ? "already " : ""}paused on ${slug}. Wherever it runs, it writes nothing there.`,
      "Its verdicts stay as they are, and a new push gets none.",
      ...(hasQueues ? ["The forge still merges whatever is in a merge queue already."] : []),
      `To end the pause, run \`reeve resume ${slug}\`, or delete the label ${PAUSE_LABEL.name}.`,
    ];
    const resumed = wasOn
      ? `Reeve is no longer paused on ${slug}. It catches up on its next pass.`
      : `Reeve was not paused on ${slug}.`;
    printLines(host, plain(...(on ? paused : [resumed]))(painter(host)));
  }

  program
    .command("pause")
    .description("stop all of Reeve's writes to a repository, wherever it runs")
    .argument("[repository]", REPOSITORY)
    .option("--off", "the same as `reeve resume`")
    .action((repository, { off }) => setPause(repository, !off));

  program
    .command("resume")
    .description("end a pause")
    .argument("[repository]", REPOSITORY)
    .action((repository) => setPause(repository, false));
}

export function defineProtect({ program, host }: Cli): void {
  program
    .command("protect")
    .description("make Reeve's verdict a required check, and keep the branch's other protection")
    .argument("[repository]", REPOSITORY)
    .option("--branch <name>", "the branch to protect (default: the default branch)")
    .option("--yes", "make the change without asking")
    .option("--json", "print JSON, and ask nothing")
    .action(async (repository, options) => {
      const { planProtection } = await import("../../../app/controls.ts");
      const { plan, apply } = await planProtection(host, repository, options.branch);
      if (!options.json)
        printLines(host, planText(`${plan.branch} of ${plan.repository}`, plan, painter(host)));

      // Piped input is no person's answer.
      const canAsk = () => !options.json && host.stdin().isTTY && host.stdout.isTTY;
      let result: keyof typeof ENDINGS = plan.changes.length === 0 ? "already-required" : "shown";
      if (result === "shown" && (options.yes || (canAsk() && (await confirm(host, "Make this change?"))))) {
        await apply();
        result = "required";
      }
      print(host, options, { ...plan, result }, plain(ENDINGS[result]));
    });
}

function planText(place: string, { present, changes, warnings }: ProtectionPlan, paint: Paint): string[] {
  const now = present.length > 0 ? present : ["Has no protection."];
  const part = (heading: string, lines: string[]) => section(paint, heading, plain(...lines)(paint));
  return [
    ...paragraphs(part(`${place}, now`, now), part("What changes", changes), part("Take note", warnings)),
    "",
  ];
}
