import type { Comment } from "../domain/comment.ts";
import { type Identity, isOwn } from "../domain/own.ts";
import { spokenLines } from "../text/spoken-lines.ts";

export type Command = { comment: Comment; name: string; argument: string };

const MENTIONS_REEVE = /\/reeve/i;
const COMMAND_LINE = /^\/reeve[ \t]+([a-z-]{1,30})(?:[ \t]+(\S.*)|[.!]?)$/i;

/** The first command of each comment by a person. Who may give it is for the caller to check. */
export function commandsIn(comments: Comment[], identity: Identity): Command[] {
  return comments.flatMap((comment) => {
    const byPerson = comment.author !== null && !comment.author.isBot && !isOwn(comment, identity);
    return (byPerson && !comment.hidden && commandIn(comment)) || [];
  });
}

export function commandIn(comment: Comment): Command | undefined {
  for (const line of MENTIONS_REEVE.test(comment.body) ? spokenLines(comment.body) : []) {
    const [, name, argument = ""] = COMMAND_LINE.exec(line) ?? [];
    if (name) return { comment, name: name.toLowerCase(), argument };
  }
  return undefined;
}
