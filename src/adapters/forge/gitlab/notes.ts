import { z } from "zod";
import type { Comment } from "../../../domain/comment.ts";
import { ServiceError } from "../../../domain/errors.ts";
import { MARKER_START } from "../../../domain/own.ts";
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
export async function readNotes(client: Client, item: ItemAddress): Promise<Note[]> {
  const notes = await client.list(`${itemPath(item)}/notes?order_by=created_at&sort=asc`, NoteReply);
  return withoutOwnTouches(client, item, notes);
}

const Award = z.object({ name: z.string(), user: Author, created_at: Time });
const SAME_MOMENT_MS = 1_000;

/**
 * A reaction moves a note's `updated_at`, which is also the only sign of an edit. Reeve gives its thumb up to a
 * command that it has taken, so that alone is discounted. Anyone else's could be there to hide an edit.
 */
export async function withoutOwnTouches<T extends Note>(client: Client, item: ItemAddress, notes: T[]) {
  const seen: T[] = [];
  for (const note of notes) {
    const mayBeTouched = isPublic(note) && note.updated_at !== note.created_at && mayBeCommand(note.body);
    const path = `${itemPath(item)}/notes/${note.id}/award_emoji`;
    const isTouched = (mayBeTouched ? await client.list(path, Award) : []).some(
      ({ name, user, created_at }) =>
        name === "thumbsup" &&
        user?.id === client.selfId &&
        Math.abs(Date.parse(note.updated_at) - Date.parse(created_at)) <= SAME_MOMENT_MS,
    );
    seen.push(isTouched ? { ...note, updated_at: note.created_at } : note);
  }
  return seen;
}

const mayBeCommand = (body: string) => !body.startsWith(MARKER_START) && /\/reeve\b/i.test(body);

/** A note is reached only through its item, so its id names both. */
const commentId = ({ kind, number }: ItemAddress, note: string) => `${kind}-${number}-${note}`;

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
