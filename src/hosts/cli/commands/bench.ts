import { InvalidArgumentError } from "commander";
import type { PostOptions } from "../../../app/bench.ts";
import { EXIT } from "../../../app/host.ts";
import { markdownReport } from "../../../benchmarks/report.ts";
import { UsageError } from "../../../domain/errors.ts";
import { isVerdictName } from "../../../domain/own.ts";
import { type Cli, print } from "../cli.ts";
import { formatOption, jsonFormatOption, repoOption } from "../options.ts";
import { renderBench } from "../render/bench.ts";

export function defineBench({ program, host, exit }: Cli): void {
  program
    .command("bench")
    .description("hold a change to its benchmarks")
    .command("compare")
    .description("fail a regression beyond both the threshold and the noise, or a vanished benchmark")
    .argument(
      "<base>",
      "results before the change: hyperfine's JSON, Vitest's, or a list of {name, unit, value}",
    )
    .argument("<head>", "results after it; either file may be - for standard input")
    .option("--threshold <percent>", "how much worse a benchmark may get", percent, 10)
    .addOption(formatOption("text", "markdown", "json"))
    .addOption(jsonFormatOption())
    .option("--post [target]", "also post a check on this pull request (default: the current branch's)")
    .option("--name <check>", "the name of that check (default: Benchmarks)", checkName)
    .option(
      "--commit <sha>",
      "the commit that was measured (default: the one checked out, which must be the pull request's head, unchanged)",
      commitId,
    )
    .addOption(repoOption())
    .action(async (base, head, options) => {
      checkUsage(base, head, options);
      const { compareFiles, postComparison } = await import("../../../app/bench.ts");
      const comparison = await compareFiles(host, base, head, options.threshold);
      print(host, options, comparison, (paint) =>
        options.format === "markdown" ? [markdownReport(comparison)] : renderBench(comparison, paint),
      );
      if (options.post !== undefined) await postComparison(host, comparison, options);
      if (!comparison.passed) exit(EXIT.blocked);
    });
}

function checkUsage(base: string, head: string, options: PostOptions): void {
  if (base === "-" && head === "-") {
    throw new UsageError({ place: "standard input", problem: "it is given twice", cure: "Name one file." });
  }
  const stray = (["name", "commit", "repo"] as const).find((flag) => options[flag] !== undefined);
  if (stray && options.post === undefined) {
    throw new UsageError({ place: `--${stray}`, problem: "it only applies to a check", cure: "Add --post." });
  }
}

function percent(text: string): number {
  const numeral = /^(\d{1,6}(?:\.\d{1,6})?|\.\d{1,6}) ?%?$/.exec(text.trim())?.[1];
  if (numeral) return Number(numeral);
  throw new InvalidArgumentError("Give a percentage of 0 or more, such as 10 or 2.5.");
}

function checkName(text: string): string {
  const name = text.trim();
  if (isVerdictName(name)) throw new InvalidArgumentError("That is the review's check. Choose another name.");
  if (/^[^\p{C}]{1,100}$/u.test(name)) return name;
  throw new InvalidArgumentError("Give a name of 1 to 100 visible characters.");
}

function commitId(text: string): string {
  if (/^[\da-f]{7,64}$/i.test(text)) return text.toLowerCase();
  throw new InvalidArgumentError("Give a commit's id, as `git rev-parse HEAD` prints it.");
}
