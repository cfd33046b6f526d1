import type { Command } from "commander";
import { processHost } from "../src/app/process-host.ts";
import { defineProgram } from "../src/hosts/cli/program.ts";
import { cell, generatedFrom } from "./generated-page.ts";

const INTRODUCTION = `# Commands

${generatedFrom("src/hosts/cli")}

A target is \`123\`, \`owner/repo#123\` or a URL. Results go to standard output, and progress to standard error. Every command
takes \`--config FILE\`, which stands in for the repository's [policy](policy.md), and \`--help\`. Commands that are written
in comments have [their own page](comment-commands.md).

| Exit | Meaning |
|---|---|
| 0 | Done, and nothing blocks |
| 1 | Done, and something blocks |
| 2 | Wrong usage, input or policy: one message with the cause, the place and the cure |
| 3 | Could not finish: the forge or the model failed, or a review is incomplete |

To complete commands and flags with the Tab key, put one of these in your shell's start-up file:

\`\`\`sh
eval "$(reeve completion bash)"
eval "$(reeve completion zsh)"     # after compinit
reeve completion fish | source
\`\`\``;

const notRun = () => Promise.reject(new Error("No command is run here."));
const sentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

function sectionsOf(command: Command, path: string): string[] {
  const help = command.createHelp();
  const below = help.visibleCommands(command).filter((one) => one.name() !== "help");
  if (below.length > 0) return below.flatMap((one) => sectionsOf(one, `${path} ${one.name()}`));
  const rows = [
    ...help.visibleArguments(command).map((one) => [one.name().toUpperCase(), help.argumentDescription(one)]),
    ...command.options.filter(({ hidden }) => !hidden).map((one) => [one.flags, help.optionDescription(one)]),
  ].map(([name = "", meaning = ""]) => `| \`${cell(name)}\` | ${cell(meaning)} |`);
  const usage = command.registeredArguments.map((one) => {
    const name = one.name().toUpperCase() + (one.variadic ? "…" : "");
    return one.required ? name : `[${name}]`;
  });
  const aliases = command.aliases().map((alias) => ` Also \`reeve ${alias}\`.`);
  const table = rows.length > 0 ? `\n\n| | Meaning |\n|---|---|\n${rows.join("\n")}` : "";
  return [
    `## \`${[path, ...usage].join(" ")}\`\n\n${sentence(command.description())}.${aliases.join("")}${table}`,
  ];
}

/** The generated file, by its path. */
export function commandDocs(): Record<string, string> {
  const program = defineProgram(processHost(), { server: notRun, mcp: notRun }, () => {});
  return { "docs/commands.md": `${[INTRODUCTION, ...sectionsOf(program, "reeve")].join("\n\n")}\n` };
}
