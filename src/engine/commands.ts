import type { Comment } from "../domain/comment.ts";
import { type Identity, isOwn } from "../domain/own.ts";
import { spokenLines } from "../text/spoken-lines.ts";

export type Command = { comment: Comment; name: string; argument: string };

const MENTIONS_REEVE = /\/reeve/i;
const COMMAND_LINE = /^\/reeve[ \t]+([a-z-]{1,30})(?:[:,;.!]?[ \t]+(\S.*)|[.!]?)$/i;

/** One command for each comment by a person. Who may give it is for the caller to check. */
export function commandsIn(comments: Comment[], identity: Identity): Command[] {
  return comments.flatMap((comment) => {
    const byPerson = comment.author !== null && !comment.author.isBot && !isOwn(comment, identity);
    return (byPerson && !comment.hidden && commandIn(comment)) || [];
  });
}

/** Where several stand in one comment, one that makes Reeve do less outranks the rest. */
export function commandIn(comment: Comment): Command | undefined {
  const commands = (MENTIONS_REEVE.test(comment.body) ? spokenLines(comment.body) : []).flatMap((line) => {
    const [, name, argument = ""] = COMMAND_LINE.exec(line) ?? [];
    return name ? [{ comment, name: name.toLowerCase(), argument }] : [];
  });
  return commands.find(({ name }) => name === "hold" || name === "stop") ?? commands[0];
}
