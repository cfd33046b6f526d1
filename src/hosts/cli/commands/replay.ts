import { access, constants, open, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { InvalidArgumentError, Option } from "commander";
import { EXIT } from "../../../app/host.ts";
import { progress } from "../../../app/output.ts";
import { messageOf, UsageError } from "../../../domain/errors.ts";
import { MAX_ITEMS } from "../../../replay/limits.ts";
import { type Cli, confirm, print } from "../cli.ts";
import { REPOSITORY, time, wholeNumber } from "../options.ts";

export function defineReplay({ program, host, exit }: Cli): void {
  program
    .command("replay")
    .description("try the policy on pull requests that have ended, and compare it with what people did")
    .argument("[repository]", REPOSITORY)
    .option(
      "--last <count>",
      "how many, from the newest, up to 5,000 (default: 100, or all of a period or a range)",
      wholeNumber(1, MAX_ITEMS),
    )
    .option("--since <time>", "only those that ended from this ISO 8601 time on", time)
    .option("--until <time>", "only those that ended before it", time)
    .addOption(
      new Option(
        "--git <range>",
        "review each commit of a local range, with no forge; an approval counts as a merge",
      ).conflicts(["shadow", "since", "until"]),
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
      const page = options.html === undefined ? undefined : resolve(host.cwd, options.html);
      if (page) await checkWritable(page).catch(unwritable(page));
      // With no terminal there is nobody to ask.
      const maySpend = async () =>
        options.yes || !(host.stdin().isTTY && host.stderr.isTTY) || confirm(host, "Go on?");
      const { replay } = await import("../../../app/replay/replay.ts");
      const report = await replay(host, repository, { ...options, maySpend });
      if (!report) return progress(host, "Nothing was spent.");
      const { replayText } = await import("../render/replay/text.ts");
      print(host, options, report, (paint) => replayText(report, paint));
      if (page) {
        const { replayPage } = await import("../render/replay/page.ts");
        await writeFile(page, await replayPage(report)).catch(unwritable(page));
        progress(host, `Wrote ${page}`);
      }
      if (!report.complete) exit(EXIT.unfinished);
    });
}

/** Before anything is spent, and without touching a page that is there. */
async function checkWritable(page: string): Promise<void> {
  try {
    await (await open(page, "r+")).close();
  } catch (error) {
    if (!(error instanceof Error && "code" in error && error.code === "ENOENT")) throw error;
    await access(dirname(page), constants.W_OK);
  }
}

const unwritable = (place: string) => (error: unknown) => {
  const problem = `it cannot be written (${messageOf(error)})`;
  throw new UsageError({ place, problem, cure: "Give --html a file in a folder that you can write to." });
};

function dollars(text: string): number {
  if (/^\$?\d{1,9}(\.\d+)?$/.test(text)) return Number(text.replace("$", ""));
  throw new InvalidArgumentError("Give an amount of dollars, such as 5 or 0.50.");
}
