// It is carried out and answered by src/reverts, once the pull request has ended.
import type { Comment } from "../../domain/comment.ts";
import { type Identity, isOwn } from "../../domain/own.ts";
import { commandsIn } from "../../engine/commands.ts";
import { isRecent } from "../../lessons/orders.ts";
import type { PullCommand } from "./command.ts";

export const revert: PullCommand = {
  name: "revert",
  takesText: true,
  help: "Once it is merged: open a pull request that undoes it.",
  details:
    "The revert always waits for a person, and a conflict is never forced. The command counts for a day.",
  refusal: () => "it works only on a merged pull request",
};

export const revertReplyTopic = (commentId: string) => `revert-reply ${commentId}`;

/** Those of the last day, by anyone. An older one is not carried out, or a new store would act on old merges. */
export function revertCommandsIn(comments: Comment[], identity: Identity, now: Date): Comment[] {
  const recent = comments.filter(({ createdAt }) => isRecent(createdAt, now));
  return commandsIn(recent, identity).flatMap(({ name, comment }) => (name === revert.name ? [comment] : []));
}

export function unansweredReverts(comments: Comment[], identity: Identity, now: Date): Comment[] {
  return revertCommandsIn(comments, identity, now).filter(
    ({ id }) => !comments.some((one) => isOwn(one, identity, revertReplyTopic(id))),
  );
}
