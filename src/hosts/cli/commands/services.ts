import { InvalidArgumentError } from "commander";
import type { ConfigOption } from "../../../app/config.ts";
import type { ExitCode, Host } from "../../../app/host.ts";
import type { Cli } from "../cli.ts";
import { wholeNumber } from "../options.ts";

type ServeOptions = ConfigOption & { host: string; port: number; interval: number; workers: number };

/** Loads the hosts that a command starts. */
export type OtherHosts = {
  server(): Promise<{ serve(host: Host, repositories: string[], options: ServeOptions): Promise<ExitCode> }>;
  mcp(): Promise<{ serveMcp(host: Host, options: ConfigOption): Promise<void> }>;
};

export function defineMcp({ program, host }: Cli, { mcp }: OtherHosts): void {
  program
    .command("mcp")
    .description("offer status, review, explain and trust to an agent, as read-only MCP tools on stdio")
    .action(async (options) => (await mcp()).serveMcp(host, options));
}

export function defineServe({ program, host, exit }: Cli, { server }: OtherHosts): void {
  program
    .command("serve")
    .description("look after repositories from webhooks and by polling, with a dashboard")
    .argument("[repositories...]", "OWNER/NAME or a URL (default: the App's, or those that send webhooks)")
    .option("--port <number>", "the port to listen on; 0 takes a free one", wholeNumber(0, 65_535), 3000)
    .option("--host <address>", "the address to listen on", address, "127.0.0.1")
    .option("--interval <seconds>", "time between polls", interval, 30)
    .option("--workers <number>", "how many jobs run at once", wholeNumber(1, 256), 8)
    .action(async (repositories, options) => exit(await (await server()).serve(host, repositories, options)));
}

function interval(text: string): number {
  if (Number(text) >= 0.1 && Number(text) <= 86_400) return Number(text);
  throw new InvalidArgumentError("Give a number from 0.1 to 86400.");
}

/** Node would take an empty one for every address. */
function address(text: string): string {
  if (text.trim()) return text.trim();
  throw new InvalidArgumentError("Give an address, such as 127.0.0.1 or 0.0.0.0.");
}
