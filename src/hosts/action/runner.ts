import { appendFile } from "node:fs/promises";
import type { Host, Output } from "../../app/host.ts";
import { forTerminal } from "../../text/terminal.ts";

/** The runner obeys a line of the log that starts with `::`, or holds `##[` anywhere. */
export function inertText(text: string): string {
  return forTerminal(text)
    .split("\n")
    .map((line) => (line.trimStart().startsWith("::") ? line.replace(/:(?=:)/g, ": ") : line))
    .join("\n")
    .replaceAll("##[", "## [");
}

/** A host through which nothing can give the runner a command. */
export function withInertLog(host: Host): Host {
  const inert = (output: Output): Output => ({ write: (text) => output.write(inertText(text)) });
  return { ...host, stdout: inert(host.stdout), stderr: inert(host.stderr) };
}

/** Shows a message on the run's page. */
export function annotate(host: Host, level: "notice" | "warning" | "error", message: string): void {
  host.stdout.write(`::${level} title=Reeve::${inertText(message).replace(/[%\n]/g, encodeURIComponent)}\n`);
}

/** Each value takes one line, so there is no delimiter to guess. */
export async function setOutputs({ env }: Host, outputs: Record<string, string>): Promise<void> {
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${value.replace(/[\r\n]/g, " ")}\n`);
  if (env.GITHUB_OUTPUT) await appendFile(env.GITHUB_OUTPUT, lines.join(""));
}

export async function addSummary({ env }: Host, markdown: string): Promise<void> {
  if (env.GITHUB_STEP_SUMMARY) await appendFile(env.GITHUB_STEP_SUMMARY, `${markdown}\n`);
}
