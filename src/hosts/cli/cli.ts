import type { Command } from "commander";
import type { ExitCode, Host } from "../../app/host.ts";
import { type Paint, painter, printJson, printLines } from "../../app/output.ts";
import { type FormatOptions, formatOf } from "./options.ts";

/** What a command is defined with. One that does not call `exit` ends with 0. */
export type Cli = { program: Command; host: Host; exit(code: ExitCode): void };

/** Prints `data` for `--json`, and else the text. */
export function print(host: Host, options: FormatOptions, data: unknown, text: (paint: Paint) => string[]) {
  if (formatOf(options) === "json") printJson(host, data);
  else printLines(host, text(painter(host)));
}

/** Lines with no colour, made safe for a terminal. */
export const plain =
  (...lines: string[]) =>
  (paint: Paint) =>
    lines.map((line) => paint(line));

/** Only for a terminal, which hands over one line at a time. */
export async function confirm(host: Host, question: string): Promise<boolean> {
  host.stderr.write(`${question} [y/N] `);
  for await (const line of host.stdin()) return /^y(es)?$/i.test(Buffer.from(line).toString().trim());
  return false;
}
