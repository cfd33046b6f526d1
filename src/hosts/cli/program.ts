import { Command, CommanderError } from "commander";
import { reportFault } from "../../app/faults.ts";
import { EXIT, type ExitCode, type Host } from "../../app/host.ts";
import { VERSION } from "../../version.ts";
import type { Cli } from "./cli.ts";
import { defineBench } from "./commands/bench.ts";
import { defineCompletion } from "./commands/completion.ts";
import { definePause, defineProtect } from "./commands/controls.ts";
import { defineDoctor } from "./commands/doctor.ts";
import { defineEval } from "./commands/eval.ts";
import { defineExplain } from "./commands/explain.ts";
import { defineFix } from "./commands/fix.ts";
import { defineInit } from "./commands/init.ts";
import { defineIssue } from "./commands/issue.ts";
import { defineLessons } from "./commands/lessons.ts";
import { defineMine } from "./commands/mine.ts";
import { defineReplay } from "./commands/replay.ts";
import { defineReview } from "./commands/review.ts";
import { defineRun } from "./commands/run.ts";
import { defineMcp, defineServe, type OtherHosts } from "./commands/services.ts";
import { defineStats } from "./commands/stats.ts";
import { defineStatus } from "./commands/status.ts";
import { defineStore } from "./commands/store.ts";
import { defineTrust } from "./commands/trust.ts";

/** In the order of the help. Each imports its part of src/app when it runs, so that none loads another's libraries. */
const COMMANDS = {
  "Set up:": [defineInit, defineDoctor, defineProtect],
  "One pull request or issue:": [defineReview, defineStatus, defineExplain, defineIssue, defineFix],
  "Look after repositories:": [defineRun, defineServe, definePause, defineLessons, defineTrust],
  "Measure:": [defineStats, defineReplay, defineMine, defineEval, defineBench],
  "Other:": [defineMcp, defineStore, defineCompletion],
};

export async function runCli(argv: string[], host: Host, others: OtherHosts): Promise<ExitCode> {
  let exitCode: ExitCode = EXIT.clear;
  const program = defineProgram(host, others, (code) => {
    exitCode = code;
  });
  try {
    await program.parseAsync(argv, { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.clear : EXIT.usage;
    return reportFault(host, error);
  }
}

export function defineProgram(host: Host, others: OtherHosts, exit: Cli["exit"]): Command {
  const program = new Command("reeve")
    .description("A self-hosted steward for GitHub, GitLab and Gitea repositories.")
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError("Add --help for the usage.")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => host.stdout.write(text),
      writeErr: (text) => host.stderr.write(text),
    })
    .option("--config <file>", "use this policy instead of the repository's")
    .hook("preAction", (root, command) => void command.setOptionValue("config", root.opts().config));
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const define of commands) define({ program, host, exit }, others);
  }
  program.helpCommand("help [command]", "show a command's flags");
  return program;
}
