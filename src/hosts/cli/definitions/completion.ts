import { Argument, type Command } from "commander";
import type { Host } from "../../../app/host.ts";

const completion = () => import("../commands/completion.ts");

export function defineCompletion(program: Command, host: Host): void {
  program
    .command("completion")
    .description("print a script that completes Reeve's commands and flags in a shell")
    .addArgument(new Argument("<shell>", "the shell").choices(["bash", "zsh", "fish"]))
    .action(async (shell) => (await completion()).printScript(host, shell));

  program
    .command("complete-words", { hidden: true })
    .argument("[words...]")
    .action(async (words) => (await completion()).printCandidates(host, program, words));
}
