import { Option } from "commander";
import { EXIT, type ExitCode, type Host } from "../../../app/host.ts";
import { progress } from "../../../app/output.ts";
import type { StatusOptions } from "../../../app/status/live.ts";
import { statusJson } from "../../../app/views/status/json.ts";
import type { Shown } from "../../../app/views/status/shown.ts";
import { UsageError } from "../../../domain/errors.ts";
import { pullRef, signAt } from "../../../domain/pull-sign.ts";
import { count } from "../../../text/words.ts";
import { type Cli, print } from "../cli.ts";
import {
  type FormatOptions,
  formatOption,
  jsonFormatOption,
  repoOption,
  seconds,
  TARGET,
} from "../options.ts";
import { agentText } from "../render/status/agent.ts";
import { listText } from "../render/status/list.ts";
import { statusText } from "../render/status/text.ts";

type Options = StatusOptions &
  FormatOptions &
  Partial<Record<"all" | "approve" | "requestChanges" | "comment" | "waitForCi", true>> & {
    from?: string;
    body?: string;
    ciInterval: number;
    ciTimeout: number;
  };

const live = () => import("../../../app/status/live.ts");

export function defineStatus({ program, host, exit }: Cli): void {
  const stances = ["approve", "requestChanges", "comment"];
  const submits = (flag: string, what: string) => {
    const option = new Option(flag, `after the report, submit ${what}`);
    return option.conflicts(["from", "all", ...stances.filter((name) => name !== option.attributeName())]);
  };
  program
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
    .addOption(formatOption("text", "agent", "json"))
    .addOption(jsonFormatOption())
    .addOption(submits("--approve", "an approving review"))
    .addOption(submits("--request-changes", "a review that requests changes"))
    .addOption(submits("--comment", "a review that only comments"))
    .option("--body <text>", "the text of that review")
    .option("--context <text>", "instructions for the model that reads comments")
    .addOption(new Option("--wait-for-ci", "first wait for the checks to finish").conflicts("all"))
    .option("--ci-interval <seconds>", "time between looks at the checks", seconds, 60)
    .option("--ci-timeout <seconds>", "how long to wait for them", seconds, 900)
    .addOption(repoOption())
    .action(async (target, options) => exit(await status(host, target, options)));
}

async function status(host: Host, target: string | undefined, options: Options): Promise<ExitCode> {
  const { approve, requestChanges, comment, from, body } = options;
  const stance = (approve && "approve") ?? (requestChanges && "request-changes") ?? (comment && "comment");
  if (body !== undefined && !stance) {
    const cure = "Add --approve, --request-changes or --comment.";
    throw new UsageError({ place: "--body", problem: "there is no review to give it to", cure });
  }
  if (options.all) return statusOfAll(host, target, options);
  if (from !== undefined) {
    const { statusOfFile } = await import("../../../app/status/reporter.ts");
    return printReport(host, await statusOfFile(host, from, target, options), options);
  }
  const wait = options.waitForCi && options;
  const { report, submitReview } = await (await live()).statusOfOne(host, target, options, wait);
  const code = printReport(host, report, options);
  const { priority, blockers } = report;
  if (approve && (priority === "P0" || priority === "P1"))
    progress(host, `Warning: approving at ${priority}, with ${count(blockers.length, "blocker")} open.`);
  if (stance) await submitReview(stance, body);
  return code;
}

function printReport(host: Host, report: Shown, options: Options): ExitCode {
  print(host, options, statusJson(report), (paint) =>
    options.format === "agent" ? agentText(report) : statusText(report, paint),
  );
  return report.ready ? EXIT.clear : EXIT.blocked;
}

async function statusOfAll(host: Host, repository: string | undefined, options: Options): Promise<ExitCode> {
  const { reports, unread } = await (await live()).statusOfAll(host, repository, options);
  print(host, options, { items: reports.map(statusJson), unread }, (paint) => {
    if (options.format === "agent") return reports.flatMap((report) => [...agentText(report), ""]);
    return reports.length + unread.length === 0 ? ["No pull request is open."] : listText(reports, paint);
  });
  const sign = signAt(reports[0]?.pull.url);
  for (const { number, fault } of unread)
    progress(host, `${pullRef(number, sign)} could not be read: ${fault}`);
  if (unread.length > 0) return EXIT.unfinished;
  return reports.every(({ ready }) => ready) ? EXIT.clear : EXIT.blocked;
}
