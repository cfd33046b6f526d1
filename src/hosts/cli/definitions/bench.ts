import { type Command, InvalidArgumentError, Option } from "commander";
import type { ExitCode, Host } from "../../../app/host.ts";
import { isVerdictName } from "../../../domain/own.ts";

export function defineBench(program: Command, host: Host, finish: (code: ExitCode) => void): void {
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
    .addOption(new Option("--format <format>", "how to print it").choices(["text", "markdown", "json"]))
    .addOption(new Option("--json", "the same as --format json").conflicts("format"))
    .option("--post [target]", "also post a check on this pull request (default: the current branch's)")
    .option("--name <check>", "the name of that check (default: Benchmarks)", checkName)
    .option("--commit <sha>", "the commit that was measured (default: the one checked out)", commitId)
    .option("--repo <owner/name>", "the repository that a bare number is in (default: this checkout's)")
    .action(async (base, head, options) => {
      finish(await (await import("../commands/bench.ts")).benchCompare(host, base, head, options));
    });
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
