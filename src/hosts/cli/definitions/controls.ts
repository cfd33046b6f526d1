import type { Command } from "commander";
import type { ExitCode, Host } from "../../../app/host.ts";

const REPOSITORY = "OWNER/NAME, or a repository's URL (default: this checkout's)";

/** The commands that change a repository's own settings. */
export function defineControls(program: Command, host: Host, finish: (code: ExitCode) => void): void {
  const setPause = async (repository: string | undefined, on: boolean) =>
    finish(await (await import("../commands/pause.ts")).setPause(host, repository, on));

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

  program
    .command("protect")
    .description("make Reeve's verdict a required check, and keep the branch's other protection")
    .argument("[repository]", REPOSITORY)
    .option("--branch <name>", "the branch to protect (default: the default branch)")
    .option("--yes", "make the change without asking")
    .option("--json", "print JSON, and ask nothing")
    .action(async (repository, options) => {
      finish(await (await import("../commands/protect.ts")).protect(host, repository, options));
    });
}
