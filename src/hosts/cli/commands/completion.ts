import { Argument, type Command } from "commander";
import type { Cli } from "../cli.ts";

/** Each asks Reeve itself, so none goes out of date. Where Reeve offers nothing, the shell offers files. */
const SCRIPTS = {
  bash: `_reeve() {
  local IFS=$'\\n'
  COMPREPLY=($(reeve complete-words -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _reeve reeve
`,
  zsh: `_reeve() {
  local -a found
  found=(\${(f)"$(reeve complete-words -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _reeve reeve
`,
  fish: `function __reeve_complete
  set -l typed (commandline -opc)
  set -l current (commandline -ct)
  reeve complete-words -- $typed[2..] "$current" 2>/dev/null | string match -r '.+'
  or __fish_complete_path "$current"
end
complete -c reeve -f -a '(__reeve_complete)'
`,
};

export function defineCompletion({ program, host }: Cli): void {
  program
    .command("completion")
    .description("print a script that completes Reeve's commands and flags in a shell")
    .addArgument(new Argument("<shell>", "the shell").choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) => void host.stdout.write(SCRIPTS[shell]));

  // The words follow the program's name. The last is the one being typed, and may be empty.
  program
    .command("complete-words", { hidden: true })
    .argument("[words...]")
    .action((words: string[]) => {
      const typing = words.at(-1) ?? "";
      for (const word of candidatesAfter(program, words.slice(0, -1), typing))
        if (word.startsWith(typing)) host.stdout.write(`${word}\n`);
    });
}

function candidatesAfter(program: Command, typed: string[], typing: string): string[] {
  const help = program.createHelp();
  const optionsOf = (command: Command) => [
    ...help.visibleOptions(command),
    ...(command === program ? [] : program.options),
  ];
  let command = program;
  let awaited: { argChoices?: string[] } | undefined;
  for (const word of typed) {
    if (!awaited)
      command = command.commands.find((one) => [one.name(), ...one.aliases()].includes(word)) ?? command;
    awaited = awaited
      ? undefined
      : optionsOf(command).find(({ long, required }) => long === word && required);
  }
  if (awaited) return awaited.argChoices ?? [];
  if (typing.startsWith("-")) return optionsOf(command).flatMap(({ long }) => long ?? []);
  return [
    ...help.visibleCommands(command).map((one) => one.name()),
    ...command.registeredArguments.flatMap(({ argChoices }) => argChoices ?? []),
  ];
}
