import type { Command } from "commander";
import type { ExitCode, Host } from "../../../app/host.ts";

export function defineStore(program: Command, host: Host, finish: (code: ExitCode) => void): void {
  program
    .command("store")
    .description("back up, restore or move Reeve's state")
    .command("copy")
    .description("copy every document from one store to another, and check the copy")
    .argument("<from>", "a file's path, postgres://USER@HOST/DATABASE or git-ref")
    .argument("<to>", "the same; it is created if it is missing")
    .option("--force", "overwrite the target's documents that differ, and remove those that the source lacks")
    .option("--repo <owner/name>", "the repository that git-ref means; by default, this checkout's")
    .option("--json", "print JSON")
    .action(async (from, to, options) => {
      finish(await (await import("../commands/store-copy.ts")).storeCopy(host, from, to, options));
    });
}
