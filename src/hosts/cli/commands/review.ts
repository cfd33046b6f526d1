import { Option } from "commander";
import { EXIT, type Host } from "../../../app/host.ts";
import { atMostOne } from "../../../app/input.ts";
import { painter, printJson, printLines, progress } from "../../../app/output.ts";
import type { Reviewed } from "../../../app/review/review.ts";
import type { ReviewOptions } from "../../../app/review/target.ts";
import { HOW_TO_ADD_A_MODEL, notSentText, reviewJson, reviewText } from "../../../app/views/review.ts";
import { renderReview } from "../../../review/markdown.ts";
import type { Cli } from "../cli.ts";
import {
  type FormatOptions,
  formatOf,
  formatOption,
  jsonFormatOption,
  repoOption,
  TARGET,
} from "../options.ts";
import { reviewSarif } from "../render/sarif.ts";

export function defineReview({ program, host, exit }: Cli): void {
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
    .addOption(formatOption("text", "markdown", "sarif", "json"))
    .addOption(jsonFormatOption())
    .addOption(repoOption())
    .action(async (target, options: ReviewOptions & FormatOptions & { post?: boolean }) => {
      atMostOne({ "a target": target, "--base": options.base, "--diff": options.diff });
      const reviewed = options.post
        ? await (await import("../../../app/review/post.ts")).postReview(host, target, options)
        : await (await import("../../../app/review/target.ts")).reviewTarget(host, target, options);
      printReview(host, reviewed, formatOf(options));
      if (!options.rulesOnly && !reviewed.hasModel) progress(host, HOW_TO_ADD_A_MODEL);
      if (["request-changes", "close"].includes(reviewed.verdict.decision)) exit(EXIT.blocked);
      else if (reviewed.isUnfinished) exit(EXIT.unfinished);
    });
}

function printReview(host: Host, { verdict, notSent }: Reviewed, format: string): void {
  const listed = notSentText(notSent, painter(host));
  if (format === "json") printJson(host, reviewJson(verdict, notSent));
  else if (format === "text") printLines(host, [...listed, ...reviewText(verdict, painter(host))]);
  else {
    // These formats are made to be published, and the names are private too.
    for (const line of listed) host.stderr.write(`${line}\n`);
    if (format === "sarif") printJson(host, reviewSarif(verdict));
    else printLines(host, [renderReview(verdict)]);
  }
}
