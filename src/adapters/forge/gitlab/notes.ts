import { z } from "zod";
import type { Comment } from "../../../domain/comment.ts";
import { ServiceError } from "../../../domain/errors.ts";
import type { ItemAddress } from "../port.ts";
import { type Client, itemPath } from "./client.ts";
import { Author, Id, Text, Time } from "./schemas.ts";

export const NoteReply = z.object({
  id: Id,
  author: Author,
  body: Text,
  created_at: Time,
  updated_at: Time,
  /** GitLab's own log of an event, under the name of whoever caused it. */
  system: z.boolean(),
  internal: z.boolean().nullish(),
  confidential: z.boolean().nullish(),
});

export type Note = z.infer<typeof NoteReply>;

export const isInternal = (note: Note) => Boolean(note.internal || note.confidential);

/** Someone wrote it, for everyone who can see the item. */
export const isPublic = (note: Note) => !note.system && !isInternal(note);

/** Oldest first, system notes and internal ones too. */
export function readNotes(client: Client, item: ItemAddress): Promise<Note[]> {
  return client.list(`${itemPath(item)}/notes?order_by=created_at&sort=asc`, NoteReply);
}

/** A note is reached only through its item, so its id names both. */
export const commentId = ({ kind, number }: ItemAddress, note: string) => `${kind}-${number}-${note}`;

export function notePath(id: string): string {
  const [, kind, number, note] = /^(pull|issue)-(\d+)-(\d+)$/.exec(id) ?? [];
  if (!note)
    throw new ServiceError({ message: `GitLab has no comment ${JSON.stringify(id)}.`, transient: false });
  return `${itemPath({ kind: kind === "pull" ? "pull" : "issue", number: Number(number) })}/notes/${note}`;
}

export function toComment(client: Client, item: ItemAddress, note: Note): Comment {
  return {
    id: commentId(item, note.id),
    author: note.author,
    body: note.body,
    createdAt: note.created_at,
    editedAt: note.updated_at === note.created_at ? null : note.updated_at,
    hidden: false,
    url: `${client.webUrl}/-/${itemPath(item)}#note_${note.id}`,
  };
}
