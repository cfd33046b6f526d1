import type { Account } from "../domain/account.ts";
import type { Comment } from "../domain/comment.ts";
import { spokenLines } from "../text/spoken-lines.ts";
import { commandName } from "./reading/commands.ts";
import type { Remark } from "./remarks.ts";

const HOLD_LINE = /^[ \t]*\/reeve[ \t]+hold\b.*$/gim;

/** Only a comment's first command is obeyed, and none that is quoted, listed or shown as code. */
export function gives(body: string, command: "hold" | "unhold"): boolean {
  return /\/reeve\s+(?:un)?hold/i.test(body) && spokenLines(body).map(commandName).find(Boolean) === command;
}

/** Without its `/reeve hold`, if that is one that Reeve obeys. Any other stays, to be read as a plain hold. */
function withoutHold<Written extends { body: string }>(written: Written): Written {
  return gives(written.body, "hold") ? { ...written, body: written.body.replace(HOLD_LINE, "") } : written;
}

/** The loop keeps and lifts holds itself. It obeys no bot, and may have missed a hold that was edited in. */
export function withoutObeyedHold(comment: Comment): Comment {
  return comment.editedAt === null && !comment.author?.isBot ? withoutHold(comment) : comment;
}

/** A maintainer's unedited `/reeve unhold` lifts everyone's `/reeve hold`, and leaves what else they wrote. */
export function withoutLiftedHolds(remarks: Remark[], isMaintainer: (author: Account) => boolean): Remark[] {
  const lifted = remarks.findLastIndex(
    ({ author, body, stance, at, writtenAt }) =>
      !stance && at === writtenAt && author !== null && isMaintainer(author) && gives(body, "unhold"),
  );
  return remarks.map((remark, index) => (index < lifted ? withoutHold(remark) : remark));
}
