import { type Command, InvalidArgumentError } from "commander";
import type { ExitCode, Host } from "../../../app/host.ts";
import { time } from "./time.ts";

const reading = () => import("../commands/trust/read.ts");
const editing = () => import("../commands/trust/edit.ts");
const importing = () => import("../commands/trust/import.ts");
const exporting = () => import("../commands/trust/export.ts");

export function defineTrust(program: Command, host: Host, finish: (code: ExitCode) => void): void {
  const trust = program.command("trust").description("see and change what Reeve knows of contributors");
  const define = (usage: string, description: string) =>
    trust
      .command(usage)
      .description(description)
      .option("--repo <owner/name>", "the repository (default: this checkout's)")
      .option("--now <time>", "act as of this ISO 8601 time", time)
      .option("--json", "print JSON");

  define("show <login>", "show a contributor's score, with the reason for each point").action(
    async (login, _, command) => finish(await (await reading()).show(host, login, command.optsWithGlobals())),
  );
  define("list", "list the contributors, best first").action(async (_, command) =>
    finish(await (await reading()).list(host, command.optsWithGlobals())),
  );
  define("vouch <login>", "admit a contributor's pull requests, and lift any block").action(
    async (login, _, command) =>
      finish(await (await editing()).mark(host, login, "vouched", command.optsWithGlobals())),
  );
  define("block <login>", "hold a contributor's pull requests for a maintainer").action(
    async (login, _, command) =>
      finish(await (await editing()).mark(host, login, "blocked", command.optsWithGlobals())),
  );
  define("forget <login>", "erase a contributor's entries, and any vouch or block").action(
    async (login, _, command) =>
      finish(await (await editing()).forget(host, login, command.optsWithGlobals())),
  );
  define("backfill", "enter the repository's merged pull requests")
    .option("--limit <count>", "how many, from the newest", wholeNumberUpTo(100_000), 500)
    .action(async (_, command) => finish(await (await editing()).backfill(host, command.optsWithGlobals())));
  define(
    "import [file]",
    "read CONTRIBUTOR_TRUST or a signed record from a file, -, or the repository variable",
  ).action(async (file, _, command) =>
    finish(await (await importing()).importTrust(host, file, command.optsWithGlobals())),
  );
  define("export", "print this repository's scores as JSON")
    .option("--sign", "sign them, so that another Reeve can import them")
    .option("--key <file>", "the private key to sign with (default: the value of REEVE_TRUST_KEY)")
    .option("--days <count>", "how long the record holds", wholeNumberUpTo(365), 90)
    .action(async (_, command) =>
      finish(await (await exporting()).exportTrust(host, command.optsWithGlobals())),
    );
  trust
    .command("keygen <file>")
    .description("write a new signing key to a file, and print its public half")
    .action(async (file) => finish(await (await exporting()).keygen(host, file)));
}

const wholeNumberUpTo = (most: number) => (text: string) => {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
};
