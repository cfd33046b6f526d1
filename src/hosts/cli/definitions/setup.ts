import { type Command, Option } from "commander";
import type { Cli } from "../cli.ts";

/** The commands that set a repository up, and check that it is. */
export function defineSetup({ program, host, exit }: Cli): void {
  defineInit(program).action(async (options) => {
    exit(await (await import("../../../app/setup/init/init.ts")).init(host, options));
  });

  program
    .command("doctor")
    .description(
      "check the token, the model, the store and the policy, and say if nothing could merge; for state on a git ref, it writes and removes a scratch ref",
    )
    .argument("[repository]", "OWNER/NAME, or a repository's URL (default: this checkout's)")
    .option("--json", "print JSON")
    .action(async (repository, _, command) => {
      const { doctor } = await import("../../../app/setup/doctor/doctor.ts");
      exit(await doctor(host, repository, command.optsWithGlobals()));
    });

  program
    .command("config")
    .description("work with the policy")
    .command("check")
    .description("validate a policy, offline")
    .argument("[file]", "the policy, or - for standard input (default: the working tree's)")
    .action(async (file, _, command) => {
      const { checkConfig } = await import("../../../app/setup/config-check.ts");
      exit(await checkConfig(host, file, command.optsWithGlobals()));
    });
}

function defineInit(program: Command): Command {
  const choice = (flags: string, what: string, choices: string[]) => new Option(flags, what).choices(choices);
  const gather = (value: string, earlier: string[] = []) => [...earlier, value];
  return program
    .command("init")
    .description("write the policy, the workflow and SCOPE.md; overwrites nothing unasked")
    .option("-y, --yes", "ask nothing: use the flags and safe defaults")
    .addOption(
      choice("--mode <mode>", "how much Reeve does (default: assist)", ["shadow", "assist", "autonomous"]),
    )
    .option("--merge-into <branches>", "branches or globs that Reeve may merge into (default: none)", gather)
    .option("--without-ci", "the repository has no CI, so a commit with no checks may merge")
    .option("--action <owner/repo@ref>", "the copy of Reeve that the workflow runs; without it, no workflow")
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
      choice("--forge <forge>", "where it is hosted (default: by the git remote)", ["github", "gitea"]),
    )
    .option("--templates", "also write templates for pull requests and issues")
    .option("--offline", "do not read the repository's Actions variables")
    .option("--force", "replace files that exist");
}
