import { Option } from "commander";
import { printLines } from "../../../app/output.ts";
import { type Cli, print } from "../cli.ts";
import { REPOSITORY } from "../options.ts";

export function defineLessons({ program, host }: Cli): void {
  program
    .command("lessons")
    .description("list or forget what maintainers have taught the review")
    .argument("[repository]", REPOSITORY)
    .option("--forget <ids...>", "forget these lessons")
    .addOption(new Option("--markdown", "print them for REVIEW.md").conflicts(["json", "forget"]))
    .option("--json", "print JSON")
    .action(async (repository, options) => {
      const { forgetLessons, listLessons } = await import("../../../app/lessons.ts");
      const { forgottenText, lessonsMarkdown, lessonsText } = await import("../render/lessons.ts");
      if (options.forget) {
        const result = await forgetLessons(host, repository, options.forget);
        return print(host, options, result, (paint) => forgottenText(result.forgotten, paint));
      }
      const found = await listLessons(host, repository);
      if (options.markdown && found.lessons.length > 0) printLines(host, lessonsMarkdown(found.lessons));
      else if (!options.markdown) print(host, options, found, (paint) => lessonsText(found.lessons, paint));
    });
}
