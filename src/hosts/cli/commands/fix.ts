import { EXIT, type ExitCode, type Host } from "../../../app/host.ts";
import { printJson, progress } from "../../../app/output.ts";
import { lookJson, lookText } from "../../../app/views/look.ts";
import type { Attempt } from "../../../fixes/agent/task.ts";
import { proofText, STARTS_NO_CI } from "../../../fixes/wording.ts";
import { describeUsage } from "../../../review/wording.ts";
import { forTerminal } from "../../../text/terminal.ts";
import { type Cli, print } from "../cli.ts";
import { repoOption } from "../options.ts";

export function defineFix({ program, host, exit }: Cli): void {
  program
    .command("fix")
    .description("have a coding agent fix an issue, and open a pull request; run again, it revises that")
    .argument("<issue>", "123, owner/repo#123 or its URL")
    .option("--hint <text>", "what the agent should know beside the issue")
    .option("--dry-run", "print the patch, and write nothing to the forge")
    .option("--json", "print JSON")
    .addOption(repoOption())
    .action(async (issue, options) => {
      const { fix } = await import("../../../app/fix.ts");
      const result = await fix(host, issue, options);
      if ("attempt" in result) return exit(printAttempt(host, result.attempt, options.json));
      const { look, lacksCi, isUnfinished } = result;
      print(host, options, lookJson(look), (paint) => lookText(look, paint));
      if (lacksCi) progress(host, `Warning: ${STARTS_NO_CI}`);
      if (isUnfinished) exit(EXIT.unfinished);
    });
}

function printAttempt(host: Host, attempt: Attempt, json: boolean): ExitCode {
  const { result, usage } = attempt;
  if (result === "patch") {
    const { title, summary, proof, tests, diff } = attempt;
    progress(host, `${title}\n${summary}\n${proofText(attempt)}\nModel use: ${describeUsage(usage)}`);
    if (json) printJson(host, { result, title, summary, proof, tests, patch: diff, usage });
    // Anything but a terminal gets the exact bytes, for `git apply`.
    else host.stdout.write(host.stdout.isTTY ? forTerminal(diff) : diff);
    return EXIT.clear;
  }
  const { why, tried } =
    result === "gave-up"
      ? attempt
      : { why: [attempt.failure.message, attempt.detail].filter(Boolean).join(" "), tried: [] };
  if (json) printJson(host, { result, reason: why, tried, usage });
  else progress(host, [`No patch: ${why}`, ...tried.map((one) => `- ${one}`)].join("\n"));
  return EXIT.unfinished;
}
