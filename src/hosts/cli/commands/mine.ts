import { EXIT } from "../../../app/host.ts";
import { type Cli, plain, print } from "../cli.ts";
import { wholeNumber } from "../options.ts";

/** With more, the file would be too large for `reeve eval`. */
const MOST_CASES = 500;

export function defineMine({ program, host, exit }: Cli): void {
  program
    .command("mine")
    .description("write cases for `reeve eval` from the fixes and reverts in a git history, with no model")
    .argument("<file>", "the file of cases to write")
    .option("--repository <folder>", "the clone to read (default: this one)")
    .option(
      "--branch <name>",
      "the branch, tag or commit whose newest 100,000 commits are read (default: HEAD)",
    )
    .option(
      "--bugs <count>",
      "how many faulty changes, the surest and newest first",
      wholeNumber(0, MOST_CASES),
      40,
    )
    .option("--clean <count>", "how many clean changes", wholeNumber(0, MOST_CASES), 20)
    .option("--clean-days <count>", "how long a clean change has stood", wholeNumber(0, 3_650), 90)
    .option("--max-lines <count>", "leave out larger changes and fixes", wholeNumber(1, 100_000), 1_000)
    .option("--force", "write over the file")
    .option("--json", "print JSON")
    .action(async (file, options) => {
      const { mine } = await import("../../../app/eval/mine.ts");
      const { minedText } = await import("../render/mine.ts");
      const report = await mine(host, file, options);
      print(host, options, report, plain(...minedText(report, options)));
      if (report.file === null) exit(EXIT.unfinished);
    });
}
