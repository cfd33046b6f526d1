import type { Host } from "../../../app/host.ts";
import { painter, printJson, printLines } from "../../../app/output.ts";
import { lookJson, lookText, type ShownLook } from "../../../app/views/look.ts";
import type { Cli } from "../cli.ts";
import { seconds } from "../options.ts";

export function defineRun({ program, host, exit }: Cli): void {
  program
    .command("run")
    .description("look after every open pull request and issue")
    .argument("<repositories...>", "OWNER/NAME, or a repository's URL")
    .option("--watch", "keep polling until stopped")
    .option("--interval <seconds>", "time between polls", seconds, 30)
    .option("--dry-run", "ask the model and decide, but write nothing to the forge")
    .option("--json", "print one JSON object a line, for each item")
    .action(async (repositories, options) => {
      const { run } = await import("../../../app/run.ts");
      exit(await run(host, repositories, options, newsPrinter(host, options.json)));
    });
}

/** Prints a look only if something was done, or the item stands otherwise than when it was last printed. */
function newsPrinter(host: Host, json: boolean) {
  const printed = new Map<string, string>();
  return (look: ShownLook) => {
    const key = `${look.repository} ${look.kind} ${look.number}`;
    const state = JSON.stringify({ ...lookJson(look), actions: undefined });
    const hasActed = look.result === "settled" && look.done.some(({ outcome }) => outcome !== "not-sent");
    if (!hasActed && printed.get(key) === state) return;
    printed.set(key, state);
    if (json) printJson(host, lookJson(look), { oneLine: true });
    else printLines(host, lookText(look, painter(host)));
  };
}
