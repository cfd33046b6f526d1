import { type Command, InvalidArgumentError } from "commander";
import type { ExitCode, Host } from "../../../app/host.ts";

function between(least: number, most: number, { isWhole = true } = {}) {
  return (text: string) => {
    const value = text.trim() === "" ? Number.NaN : Number(text);
    if (value >= least && value <= most && (!isWhole || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`Give a ${isWhole ? "whole " : ""}number from ${least} to ${most}.`);
  };
}

/** Node would take an empty one for every address. */
function address(text: string): string {
  if (text.trim()) return text.trim();
  throw new InvalidArgumentError("Give an address, such as 127.0.0.1 or 0.0.0.0.");
}

export function defineServe(program: Command, host: Host, finish: (code: ExitCode) => void): void {
  program
    .command("serve")
    .description("look after repositories from webhooks and by polling, with a dashboard")
    .argument("[repositories...]", "OWNER/NAME or a URL (default: the App's, or those that send webhooks)")
    .option("--port <number>", "the port to listen on; 0 takes a free one", between(0, 65_535), 3000)
    .option("--host <address>", "the address to listen on", address, "127.0.0.1")
    .option("--interval <seconds>", "time between polls", between(0.1, 86_400, { isWhole: false }), 30)
    .option("--workers <number>", "how many jobs run at once", between(1, 256), 8)
    .action(async (repositories, _, command) => {
      finish(
        await (await import("../commands/serve.ts")).serve(host, repositories, command.optsWithGlobals()),
      );
    });
}
