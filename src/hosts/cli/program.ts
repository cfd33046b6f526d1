import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { EXIT, type ExitCode, type Host } from "../../app/host.ts";
import { VERSION } from "../../version.ts";
import { status } from "./commands/status.ts";
import { defineBench } from "./definitions/bench.ts";
import { defineCompletion } from "./definitions/completion.ts";
import { defineControls } from "./definitions/controls.ts";
import { defineFix } from "./definitions/fix.ts";
import { defineMcp } from "./definitions/mcp.ts";
import { defineReplay } from "./definitions/replay.ts";
import { defineServe } from "./definitions/serve.ts";
import { defineSetup } from "./definitions/setup.ts";
import { defineStore } from "./definitions/store.ts";
import { time } from "./definitions/time.ts";
import { defineTrust } from "./definitions/trust.ts";

const TARGET = "a pull request: 123, owner/repo#123 or its URL";

/**
 * Runs one command line. Each command loads its own code, so that none pays for another's libraries.
 * `status` does not: what is imported here starts from the build's code cache, and most commands share its parts.
 */
export async function runCli(argv: string[], host: Host): Promise<ExitCode> {
  let exitCode: ExitCode = EXIT.clear;
  const program = defineProgram(host, (code) => {
    exitCode = code;
  });
  try {
    await program.parseAsync(argv, { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.clear : EXIT.usage;
    return (await import("../../app/faults.ts")).reportFault(host, error);
  }
}

export function defineProgram(host: Host, finish: (code: ExitCode) => void): Command {
  const program = new Command("reeve")
    .description("A self-hosted steward for GitHub and Gitea repositories.")
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError("Add --help for the usage.")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => host.stdout.write(text),
      writeErr: (text) => host.stderr.write(text),
    })
    .option("--config <file>", "use this policy instead of the repository's");

  program
    .command("review")
    .description("review the working branch, a diff or a pull request")
    .argument("[target]", `${TARGET} (default: the working branch, uncommitted work too)`)
    .addOption(
      new Option("--base <ref>", "review the working branch against this").conflicts(["diff", "post"]),
    )
    .addOption(new Option("--diff <file>", "review a saved diff, or - for standard input").conflicts("post"))
    .addOption(new Option("--title <title>", "the title that the change goes by").conflicts("post"))
    .option("--post", "also post the comment and the check on the pull request")
    .addOption(new Option("--rules-only", "ask no model, even if one is set up").conflicts("post"))
    .addOption(
      new Option("--format <format>", "how to print it").choices(["text", "markdown", "sarif", "json"]),
    )
    .addOption(new Option("--json", "the same as --format json").conflicts("format"))
    .addOption(repoOption())
    .action(async (target, _, command) => {
      finish(await (await import("./commands/review.ts")).review(host, target, command.optsWithGlobals()));
    });

  defineStatus(program).action(async (target, _, command) => {
    finish(await status(host, target, command.optsWithGlobals()));
  });

  program
    .command("run")
    .description("look after every open pull request and issue")
    .argument("<repositories...>", "OWNER/NAME, or a repository's URL")
    .option("--watch", "keep polling until stopped")
    .option("--interval <seconds>", "time between polls", seconds, 30)
    .option("--dry-run", "ask the model and decide, but write nothing to the forge")
    .option("--json", "print one JSON object a line, for each item")
    .action(async (repositories, _, command) => {
      finish(await (await import("./commands/run.ts")).run(host, repositories, command.optsWithGlobals()));
    });

  program
    .command("explain")
    .description("show each decision on a pull request or an issue, with its reason, tokens and cost")
    .argument("[target]", `${TARGET} (default: the current branch's)`)
    .option("--json", "print JSON")
    .addOption(repoOption())
    .action(async (target, _, command) => {
      finish(await (await import("./commands/explain.ts")).explain(host, target, command.optsWithGlobals()));
    });

  program
    .command("issue")
    .description("say what Reeve would do next on an issue, and why; asks no model and writes nothing")
    .argument("[target]", "an issue: 123, owner/repo#123 or its URL")
    .option("--from <file>", "read saved `gh issue view --json` output, or - for standard input")
    .option("--bot <login>", "the account that Reeve posts by; in a file, all of its comments are Reeve's")
    .option("--now <time>", "judge as of this ISO 8601 time", time)
    .option("--json", "print JSON")
    .addOption(repoOption())
    .action(async (target, _, command) => {
      finish(await (await import("./commands/issue.ts")).issue(host, target, command.optsWithGlobals()));
    });

  program
    .command("stats")
    .description("show how conversations ended, how fast replies came, and what the model cost")
    .argument("[repository]", "OWNER/NAME (default: every repository in the store)")
    .option("--json", "print JSON")
    .action(async (repository, _, command) => {
      finish(await (await import("./commands/stats.ts")).stats(host, repository, command.optsWithGlobals()));
    });

  defineEval(program).action(async (cases, _, command) => {
    finish(await (await import("./commands/eval.ts")).evaluate(host, cases, command.optsWithGlobals()));
  });

  defineFix(program, host, finish);
  defineTrust(program, host, finish);

  defineReplay(program, host, finish);
  defineBench(program, host, finish);
  defineControls(program, host, finish);
  defineSetup(program, host, finish);
  defineMcp(program, host, finish);
  defineServe(program, host, finish);
  defineStore(program, host, finish);
  defineCompletion(program, host);
  return program;
}

function defineEval(program: Command): Command {
  return program
    .command("eval")
    .description("score the model's reviews against labelled changes")
    .argument("[cases]", "a file of cases, or a folder of them (default: those that come with Reeve)")
    .option("--only <name>", "run one case, or the cases of one file")
    .option("--martian <folder>", "run the Martian Code Review Bench from your copy of its golden_comments")
    .option("--judge <provider/name>", "the model that matches findings to them (default: the reviewer's)")
    .addOption(
      new Option("--profile <profile>", "which of them count (default: core)").choices([
        "strict",
        "core",
        "all",
      ]),
    )
    .option("--json", "print JSON");
}

function defineStatus(program: Command): Command {
  const stances = ["approve", "requestChanges", "comment"];
  const submits = (flag: string, what: string) => {
    const option = new Option(flag, `after the report, submit ${what}`);
    return option.conflicts(["from", "all", ...stances.filter((name) => name !== option.attributeName())]);
  };
  return program
    .command("status")
    .alias("pr-review")
    .description("say what still blocks a pull request")
    .argument("[target]", `${TARGET} (default: the current branch's); with --all, OWNER/NAME`)
    .addOption(
      new Option("--from <file>", "read saved `gh pr view --json` output, or - for standard input").conflicts(
        ["all", "waitForCi"],
      ),
    )
    .option("--all", "list every open pull request by priority, with whose move it is")
    .option("--per-bot", "count each bot's newest comment, not only the newest of all")
    .option("--bot <login>", "the account that Reeve's own review is posted by")
    .addOption(new Option("--format <format>", "how to print it").choices(["text", "agent", "json"]))
    .addOption(new Option("--json", "the same as --format json").conflicts("format"))
    .addOption(submits("--approve", "an approving review"))
    .addOption(submits("--request-changes", "a review that requests changes"))
    .addOption(submits("--comment", "a review that only comments"))
    .option("--body <text>", "the text of that review")
    .option("--context <text>", "instructions for the model that reads comments")
    .addOption(new Option("--wait-for-ci", "first wait for the checks to finish").conflicts("all"))
    .option("--ci-interval <seconds>", "time between looks at the checks", seconds, 60)
    .option("--ci-timeout <seconds>", "how long to wait for them", seconds, 900)
    .addOption(repoOption());
}

function repoOption(): Option {
  return new Option(
    "--repo <owner/name>",
    "the repository that a bare number is in (default: this checkout's)",
  );
}

function seconds(text: string): number {
  const value = Number(text);
  if (value > 0 && value <= 86_400) return value;
  throw new InvalidArgumentError("Give a number of seconds, above 0 and at most 86400.");
}
