import type { Account } from "../domain/account.ts";
import type { Comment } from "../domain/comment.ts";
import { commandIn, isHold, replaceCommand } from "../engine/commands.ts";
import type { Remark } from "./remarks.ts";

/** Without its `/reeve hold`, if that is one that Reeve obeys. Any other stays, to be read as a plain hold. */
function withoutHold<Written extends { body: string }>(written: Written): Written {
  const name = commandIn(written)?.name ?? "";
  if (!isHold(name)) return written;
  return { ...written, body: replaceCommand(written.body, name, () => "") };
}

/**
 * A `/reeve hold` is kept in the record, where `/reeve unhold` lifts it, so it must not also hold as a text.
 * A bot's, or one that was edited in, may not be in the record, and so stays.
 */
export function withoutObeyedHold(comment: Comment): Comment {
  return comment.editedAt === null && !comment.author?.isBot ? withoutHold(comment) : comment;
}

/** A maintainer's unedited `/reeve unhold` lifts everyone's `/reeve hold`, and leaves what else they wrote. */
export function withoutLiftedHolds(remarks: Remark[], isMaintainer: (author: Account) => boolean): Remark[] {
  const lifted = remarks.findLastIndex(
    ({ author, body, stance, at, writtenAt }) =>
      !stance &&
      at === writtenAt &&
      author !== null &&
      isMaintainer(author) &&
      commandIn({ body })?.name === "unhold",
  );
  return remarks.map((remark, index) => (index < lifted ? withoutHold(remark) : remark));
}
