import { type Cli, print } from "../cli.ts";
import { repoOption, TARGET } from "../options.ts";

export function defineExplain({ program, host }: Cli): void {
  program
    .command("explain")
    .description("show each decision on a pull request or an issue, with its reason, tokens and cost")
    .argument("[target]", `${TARGET} (default: the current branch's)`)
    .option("--json", "print JSON")
    .addOption(repoOption())
    .action(async (target, options) => {
      const { explain } = await import("../../../app/explain.ts");
      const { explanationJson, explanationText } = await import("../../../app/views/explanation.ts");
      const found = await explain(host, target, options);
      print(host, options, explanationJson(found), (paint) => explanationText(found, paint));
    });
}
