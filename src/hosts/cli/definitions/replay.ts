import { InvalidArgumentError, Option } from "commander";
import { MAX_ITEMS } from "../../../replay/limits.ts";
import type { Cli } from "../cli.ts";
import { time, wholeNumberUpTo } from "../options.ts";

export function defineReplay({ program, host, exit }: Cli): void {
  program
    .command("replay")
    .description("try the policy on pull requests that have ended, and compare it with what people did")
    .argument("[repository]", "OWNER/NAME, or a repository's URL (default: this checkout's)")
    .option(
      "--last <count>",
      "how many, from the newest (default: 100, or all of a period or a range)",
      wholeNumberUpTo(MAX_ITEMS),
    )
    .option("--since <time>", "only those that ended from this ISO 8601 time on", time)
    .option("--until <time>", "only those that ended before it", time)
    .addOption(
      new Option("--git <range>", "review each commit of a local range, with no forge").conflicts([
        "shadow",
        "since",
        "until",
      ]),
    )
    .option("--shadow", "report what shadow mode recorded, and ask no model")
    .option("--rules-only", "ask no model, even if one is set up")
    .option(
      "--max-dollars <amount>",
      "stop asking the model before this run costs more (default: budget.dollarsPerDay)",
      dollars,
    )
    .option("--yes", "spend without asking")
    .option("--html <file>", "also write the report as one self-contained page")
    .option("--json", "print JSON")
    .action(async (repository, options) => {
      exit(await (await import("../../../app/replay/replay.ts")).replay(host, repository, options));
    });
}

function dollars(text: string): number {
  if (/^\$?\d{1,9}(\.\d+)?$/.test(text)) return Number(text.replace("$", ""));
  throw new InvalidArgumentError("Give an amount of dollars, such as 5 or 0.50.");
}
