import { EXIT } from "../../../app/host.ts";
import { progress } from "../../../app/output.ts";
import { type Cli, confirm, plain, print } from "../cli.ts";
import { choice, wholeNumber } from "../options.ts";

export function defineEval({ program, host, exit }: Cli): void {
  program
    .command("eval")
    .description("score models' reviews against labelled changes, such as those of `reeve mine`")
    .argument("[cases]", "a file of cases, or a folder of them (default: those that come with Reeve)")
    .option("--only <name>", "run one case, or the cases of one file")
    .option(
      "--limit <count>",
      "run at most this many, faulty and clean in proportion",
      wholeNumber(1, 10_000),
    )
    .option(
      "--model <provider/name>",
      "a model to score; repeat it to compare several (default: REEVE_MODEL)",
      (names: string, earlier: string[] = []) => [...earlier, ...names.split(",")],
    )
    .option("--estimate", "say what the run would cost, and ask no model")
    .option("--yes", "spend without asking")
    .option("--martian <folder>", "run the Martian Code Review Bench from your copy of its golden_comments")
    .option(
      "--judge <provider/name>",
      "the model that matches findings to known defects (default: the first reviewer)",
    )
    .addOption(
      choice(
        "--profile <profile>",
        "which of Martian's comments count: strict has bug, security, concurrency, data and api, and core adds perf, test_gap and doc_defect (default: core)",
        ["strict", "core", "all"],
      ),
    )
    .option("--json", "print JSON")
    .action(async (cases, options) => {
      const { planEval } = await import("../../../app/eval/eval.ts");
      const { evalText } = await import("../render/eval.ts");
      const { estimate, estimateLines, run } = await planEval(host, cases, options);
      if (options.estimate) return print(host, options, estimate, plain(...estimateLines));
      for (const line of estimateLines) progress(host, line);
      // With no terminal there is nobody to ask.
      const isAsked = !options.yes && host.stdin().isTTY && host.stderr.isTTY;
      if (isAsked && !(await confirm(host, "Go on?"))) return progress(host, "Nothing was spent.");
      const report = await run();
      print(host, options, report, (paint) => evalText(report, paint));
      if ([report, ...report.others].some(({ totals }) => totals.incomplete + totals.skipped > 0))
        exit(EXIT.unfinished);
    });
}
