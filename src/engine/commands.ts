import type { Comment } from "../domain/comment.ts";
import { type Identity, isOwn } from "../domain/own.ts";
import { spokenLines } from "../text/spoken-lines.ts";

/** `argument` is the rest of the line. */
export type CommandLine = { name: string; argument: string };
export type Command = CommandLine & { comment: Comment };

/** What a subject says of each of its commands, so that a command's line is not read as prose too. */
export type CommandSyntax = {
  name: string;
  /** The words that it takes as an argument, beside the ids of commits and findings. */
  keywords?: string[];
  /** Its argument is free text that is addressed to Reeve, such as a question or a reason. */
  takesText?: true;
};
export type KnownCommands = ReadonlyMap<string, CommandSyntax>;

const MENTIONS_REEVE = /\/reeve/i;
const COMMAND_LINE = /^\/reeve[ \t]+([a-z-]{1,30})(?:[:,;.!]?[ \t]+(\S.*)|[.!]?)$/i;
const ID = /^[\da-f]{7,64}$/;

/** The only parser of commands. It takes any name, and asks neither who wrote the line nor where it stands. */
export function parseCommand(line: string): CommandLine | undefined {
  const [, name, argument = ""] = COMMAND_LINE.exec(line.trim()) ?? [];
  return name ? { name: name.toLowerCase(), argument } : undefined;
}

/** Whether the argument holds nothing but ids and the command's keywords. */
export function isBare({ argument }: CommandLine, { keywords = [] }: CommandSyntax): boolean {
  const words = argument.toLowerCase().match(/[^\s,`.!]+/g) ?? [];
  return words.every((word) => ID.test(word) || keywords.includes(word));
}

/** One command for each comment by a person. Who may give it is for the caller to check. */
export function commandsIn(comments: Comment[], identity: Identity): Command[] {
  return comments.flatMap((comment) => {
    const byPerson = comment.author !== null && !comment.author.isBot && !isOwn(comment, identity);
    const command = byPerson && !comment.hidden && commandIn(comment);
    return command ? { ...command, comment } : [];
  });
}

/** These make Reeve do less. On a pull request, both hold it. */
export const isHold = (name: string | undefined): boolean => name === "hold" || name === "stop";

/** None counts that is quoted, listed or shown as code. Of several, one that makes Reeve do less outranks the rest. */
export function commandIn({ body }: { body: string }): CommandLine | undefined {
  if (!MENTIONS_REEVE.test(body)) return undefined;
  const given = (withOldMail: boolean) =>
    spokenLines(body, { withOldMail }).flatMap((line) => parseCommand(line) ?? []);
  const own = given(false);
  // What looks like an old mail may not be one, and a hold must not be lost to a guess.
  return (own.length > 0 ? own : given(true)).find(({ name }) => isHold(name)) ?? own[0];
}

/** The text with each line that gives this command replaced. */
export function replaceCommand(text: string, name: string, replace: (argument: string) => string): string {
  return text.replace(/^.+$/gm, (line) => {
    const command = parseCommand(line);
    return command?.name === name ? replace(command.argument) : line;
  });
}
