import type { ItemAddress } from "../adapters/forge/port.ts";
import { isMaintainer } from "../domain/account.ts";
import type { Comment } from "../domain/comment.ts";
import { DAY } from "../engine/backoff.ts";
import { type Command, commandsIn, parseCommand } from "../engine/commands.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { digest } from "../text/digest.ts";
import { spokenLines } from "../text/spoken-lines.ts";
import { LESSON_COMMANDS, type Order } from "./obey.ts";
import { reasonIn, wordsOf } from "./words.ts";

/** An order, and the id of its comment on the forge. */
export type GivenOrder = Order & { commentId: string };

/** An older command is not carried out, or a new store would learn again what has since been forgotten. */
export const isRecent = (at: string, now: Date) => Date.parse(at) >= now.getTime() - DAY;

/** The maintainers' recent commands about lessons. Only a pull request has findings to dismiss. */
export async function lessonCommandsIn(
  repo: RepoContext,
  item: ItemAddress,
  comments: Comment[],
): Promise<(Command & { order: GivenOrder })[]> {
  const { forge, now } = repo.wiring;
  const recent = comments
    .filter(({ createdAt }) => isRecent(createdAt, now()))
    .sort((one, other) => Date.parse(one.createdAt) - Date.parse(other.createdAt));
  const found = [];
  for (const command of commandsIn(recent, forge)) {
    const { id, author, body, createdAt, editedAt, url } = command.comment;
    const name = LESSON_COMMANDS.find((known) => known === command.name);
    if (!name || (name === "dismiss" && item.kind !== "pull")) continue;
    const words = name === "dismiss" ? reasonIn(wordsOf(command)) : wordsOf(command);
    if (name === "dismiss" && !words) continue;
    if (!author || !isMaintainer(await repo.permission(author))) continue;
    const order = {
      id: digest([item.kind, item.number, id]).slice(0, 8),
      commentId: id,
      name,
      words,
      findings: [],
      isEdited: editedAt !== null,
      isFollowed: spokenLines(body).filter(parseCommand).length > 1,
      by: author.login,
      at: createdAt,
      url,
    };
    found.push({ ...command, order });
  }
  return found;
}
