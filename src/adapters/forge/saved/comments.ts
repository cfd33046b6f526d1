import type { z } from "zod";
import type { Comment } from "../../../domain/comment.ts";
import { type People, Signature } from "./people.ts";
import { Flag, Id, inTimeOrder, Text, Time } from "./values.ts";

/** gh gives no time of an edit, but a file made with `gh api graphql` may. */
export const SavedComment = Signature.extend({
  id: Id,
  body: Text,
  createdAt: Time,
  lastEditedAt: Time,
  isMinimized: Flag,
  url: Text,
});
export type SavedComment = z.infer<typeof SavedComment>;

/** `list` makes ids for the comments that have none. */
export function commentsOf(saved: SavedComment[], people: People, list: string): Comment[] {
  return inTimeOrder(saved, ({ createdAt }) => createdAt).map(({ item, time, index }) => ({
    id: item.id ?? `${list}[${index}]`,
    author: people.accountOf(item.author),
    body: item.body ?? "",
    createdAt: time,
    ...(item.createdAt === undefined && { isUndated: true }),
    editedAt: item.lastEditedAt ?? null,
    hidden: item.isMinimized ?? false,
    url: item.url ?? "",
  }));
}
