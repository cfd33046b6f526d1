import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { ConfigOption } from "../../app/config.ts";
import type { Host } from "../../app/host.ts";
import { UsageError } from "../../domain/errors.ts";
import { VERSION } from "../../version.ts";
import { DATA_NOTICE } from "./answer.ts";
import { offerTools } from "./tools.ts";

const INSTRUCTIONS = `Reeve looks after this repository's pull requests. These tools only read: none posts, approves or merges. ${DATA_NOTICE}`;

/** Serves until the client closes standard input. Calls that are under way by then are still answered. */
export async function serveMcp(host: Host, { config }: ConfigOption): Promise<void> {
  if (config === "-") {
    throw new UsageError({ place: "--config", problem: "standard input carries MCP", cure: "Name a file." });
  }
  const server = new McpServer({ name: "reeve", version: VERSION }, { instructions: INSTRUCTIONS });
  offerTools(server, host, { config });

  const input = Readable.from(host.stdin());
  const output = new Writable({
    decodeStrings: false,
    write(message: string, _, done) {
      host.stdout.write(message);
      done();
    },
  });
  await Promise.all([once(input, "end"), server.connect(new StdioServerTransport(input, output))]);
}
