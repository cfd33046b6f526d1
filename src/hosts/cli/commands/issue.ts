import { nextJson, nextText } from "../../../app/views/plans.ts";
import { type Cli, print } from "../cli.ts";
import { repoOption, time } from "../options.ts";

export function defineIssue({ program, host }: Cli): void {
  program
    .command("issue")
    .description("say what Reeve would do next on an issue, and why; asks no model and writes nothing")
    .argument("[target]", "an issue: 123, owner/repo#123 or its URL")
    .option("--from <file>", "read saved `gh issue view --json` output, or - for standard input")
    .option("--bot <login>", "the account that Reeve posts by; in a file, all of its comments are Reeve's")
    .option("--now <time>", "judge as of this ISO 8601 time", time)
    .option("--json", "print JSON")
    .addOption(repoOption())
    .action(async (target, options) => {
      const { nextOnIssue } = await import("../../../app/issue.ts");
      const next = await nextOnIssue({ ...host, now: () => options.now ?? host.now() }, target, options);
      print(host, options, nextJson(next), (paint) => [nextText(next, paint)]);
    });
}
