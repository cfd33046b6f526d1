import type { Command } from "commander";
import type { ExitCode, Host } from "../../../app/host.ts";

export function defineMcp(program: Command, host: Host, finish: (code: ExitCode) => void): void {
  program
    .command("mcp")
    .description("offer status, review, explain and trust to an agent, as read-only MCP tools on stdio")
    .action(async (_, command) => {
      finish(await (await import("../../mcp/server.ts")).serveMcp(host, command.optsWithGlobals()));
    });
}
