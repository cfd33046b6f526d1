import { type Cli, print } from "../cli.ts";

export function defineStats({ program, host }: Cli): void {
  program
    .command("stats")
    .description("show what was reviewed, merged and held, what became of the findings, and what it cost")
    .argument("[repository]", "OWNER/NAME (default: every repository in the store)")
    .option("--days <count>", "only the last so many UTC days, today included")
    .option("--since <date>", "only from this UTC day on, such as 2026-01-31")
    .option("--until <date>", "only up to and including this UTC day")
    .option("--json", "print JSON")
    .action(async (repository, options) => {
      const { stats } = await import("../../../app/stats/stats.ts");
      const { statsText } = await import("../render/stats.ts");
      const repositories = await stats(host, repository, options);
      print(host, options, { repositories }, (paint) => statsText(repositories, paint));
    });
}
