import { z } from "zod";
import type { Comment } from "../../../domain/comment.ts";
import { Authorship, type People } from "./people.ts";
import { Flag, Id, inTimeOrder, listOf, maybe, Text, Time } from "./values.ts";

/** gh gives no time of an edit, but a file made with `gh api graphql` may. */
export const SavedComment = Authorship.extend({
  id: Id,
  body: Text,
  createdAt: Time,
  lastEditedAt: Time,
  isMinimized: Flag,
  url: Text,
});
export type SavedComment = z.infer<typeof SavedComment>;

const Label = z.preprocess(
  (label) => (typeof label === "string" ? { name: label } : label),
  z.object({ name: z.string() }),
);

/** What issues and pull requests have in common. */
export const SavedItem = Authorship.extend({
  number: maybe(z.int()),
  url: Text,
  closed: Flag,
  title: Text,
  body: z.string().nullish(),
  labels: listOf(Label),
  createdAt: Time,
  updatedAt: Time,
  comments: listOf(SavedComment),
});

export function itemOf(saved: z.infer<typeof SavedItem>) {
  return {
    number: saved.number,
    url: saved.url,
    title: saved.title,
    body: saved.body === null ? "" : saved.body,
    labels: saved.labels?.map(({ name }) => name),
    createdAt: saved.createdAt,
    updatedAt: saved.updatedAt,
  };
}

export function openOrClosed(closed: boolean | undefined): "open" | "closed" | undefined {
  if (closed === undefined) return undefined;
  return closed ? "closed" : "open";
}

/** `list` makes ids for the comments that have none. */
export function commentsOf(saved: SavedComment[], people: People, list: string): Comment[] {
  return inTimeOrder(saved, ({ createdAt }) => createdAt).map(({ item, time, index }) => ({
    ...writingOf(item, `${list}[${index}]`, people),
    createdAt: time,
    ...(item.createdAt === undefined && { isUndated: true }),
  }));
}

/** What comments and reviews have in common. */
export function writingOf(item: SavedComment, spareId: string, people: People) {
  const { id = spareId, body = "", url = "", isMinimized: hidden = false } = item;
  return {
    id,
    author: people.accountOf(item.author),
    body,
    editedAt: item.lastEditedAt ?? null,
    hidden,
    url,
  };
}
