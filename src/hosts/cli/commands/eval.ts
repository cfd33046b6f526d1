import { EXIT } from "../../../app/host.ts";
import { type Cli, print } from "../cli.ts";
import { choice } from "../options.ts";

export function defineEval({ program, host, exit }: Cli): void {
  program
    .command("eval")
    .description("score the model's reviews against labelled changes")
    .argument("[cases]", "a file of cases, or a folder of them (default: those that come with Reeve)")
    .option("--only <name>", "run one case, or the cases of one file")
    .option("--martian <folder>", "run the Martian Code Review Bench from your copy of its golden_comments")
    .option("--judge <provider/name>", "the model that matches findings to them (default: the reviewer's)")
    .addOption(
      choice("--profile <profile>", "which of them count (default: core)", ["strict", "core", "all"]),
    )
    .option("--json", "print JSON")
    .action(async (cases, options) => {
      const { evaluate } = await import("../../../app/eval/eval.ts");
      const { evalText } = await import("../render/eval.ts");
      const report = await evaluate(host, cases, options);
      print(host, options, report, (paint) => evalText(report, paint));
      if (report.totals.incomplete + report.totals.skipped > 0) exit(EXIT.unfinished);
    });
}
