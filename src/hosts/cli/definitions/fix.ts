import type { Command } from "commander";
import type { ExitCode, Host } from "../../../app/host.ts";

export function defineFix(program: Command, host: Host, finish: (code: ExitCode) => void): void {
  program
    .command("fix")
    .description("have a coding agent fix an issue, and open a pull request; run again, it revises that")
    .argument("<issue>", "123, owner/repo#123 or its URL")
    .option("--hint <text>", "what the agent should know beside the issue")
    .option("--dry-run", "print the patch, and write nothing to the forge")
    .option("--json", "print JSON")
    .option("--repo <owner/name>", "the repository that a bare number is in (default: this checkout's)")
    .action(async (issue, _, command) => {
      finish(await (await import("../commands/fix.ts")).fix(host, issue, command.optsWithGlobals()));
    });
}
