import { Readable, Writable } from "node:stream";
import type { Host } from "../../../app/host.ts";
import { painter, paragraphs, printLines, section } from "../../../app/output.ts";
import type { InitOptions } from "../../../app/setup/init/answers.ts";
import { type Cli, plain } from "../cli.ts";
import { choice } from "../options.ts";

export function defineInit({ program, host }: Cli): void {
  const gather = (value: string, earlier: string[] = []) => [...earlier, value];
  program
    .command("init")
    .description("write the policy, the workflow and SCOPE.md; overwrites nothing unasked")
    .option("-y, --yes", "ask nothing: use the flags and safe defaults")
    .addOption(
      choice("--mode <mode>", "how much Reeve does (default: assist)", ["shadow", "assist", "autonomous"]),
    )
    .option("--merge-into <branches>", "branches or globs that Reeve may merge into (default: none)", gather)
    .option("--without-ci", "the repository has no CI, so a commit with no checks may merge")
    .option("--action <owner/repo@ref>", "the copy of Reeve that the workflow runs; without it, no workflow")
    .option("--image <image>", "on GitLab, the image of Reeve that a scheduled job runs; without it, no job")
    .addOption(
      choice("--provider <name>", "whose model key the workflow passes on", [
        "anthropic",
        "openai",
        "google",
      ]),
    )
    .option(
      "--pull-request-target",
      "the repository allows that event: it is private, or an admin allowed it",
    )
    .option("--no-pull-request-target", "it does not")
    .addOption(
      choice("--forge <forge>", "where it is hosted (default: by the git remote)", [
        "github",
        "gitea",
        "gitlab",
      ]),
    )
    .option("--templates", "also write templates for pull requests and issues")
    .option("--offline", "do not read the repository's Actions variables")
    .option("--force", "replace files that exist")
    .action((options) => runInit(host, options));
}

async function runInit(host: Host, options: InitOptions): Promise<void> {
  const { init } = await import("../../../app/setup/init/init.ts");
  const terminal = options.yes || host.env.CI ? undefined : terminalOf(host);
  const questions = terminal && (await import("../init-questions.ts")).questionsOn(terminal, options);
  const paint = painter(host);
  const { inherited, steps } = await init(host, options, questions, ({ path, outcome, isShared }) => {
    const whyKept = isShared ? "it has other jobs too, so edit it by hand" : "it exists; --force replaces it";
    const [colour, why] =
      outcome === "kept" ? (["yellow", ` (${whyKept})`] as const) : (["green", ""] as const);
    printLines(host, [`${paint(outcome.padEnd(9), colour)} ${paint(path)}${why}`]);
  });
  const part = (heading: string, lines: string[]) => section(paint, heading, plain(...lines)(paint));
  const numbered = steps.flatMap(([sentence, ...lines], index) => [
    `${index + 1}. ${sentence}`,
    ...lines.map((line) => `     ${line}`),
  ]);
  printLines(host, ["", ...paragraphs(part("From your earlier set-up", inherited), part("Next", numbered))]);
}

function terminalOf({ stdin, stdout: output }: Host) {
  const input = output.isTTY ? stdin() : undefined;
  return input?.isTTY && input instanceof Readable && output instanceof Writable
    ? { input, output }
    : undefined;
}
