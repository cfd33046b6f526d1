import { z } from "zod";
import type { Comment } from "../../../domain/comment.ts";
import { MARKER_START } from "../../../domain/own.ts";
import type { PullRequest, Thread } from "../../../domain/pull.ts";
import type { Client } from "./client.ts";
import { requestPath } from "./merge-request.ts";
import { isInternal, isPublic, type Note, NoteReply, toComment, withoutOwnTouches } from "./notes.ts";
import { Author, Text } from "./schemas.ts";
import { isApprovalNote } from "./stances.ts";
import { withoutRanges } from "./suggestions.ts";

const Position = z.object({
  head_sha: Text,
  old_path: Text,
  new_path: Text,
  old_line: z.int().nullish(),
  new_line: z.int().nullish(),
});

const ThreadNote = NoteReply.extend({
  position: Position.nullish(),
  resolved: z.boolean().nullish(),
  resolved_by: Author,
});
type ThreadNote = z.infer<typeof ThreadNote>;

const Discussion = z.object({ id: z.string(), notes: z.array(ThreadNote) });

type Conversation = { notes: Note[]; comments: Comment[]; threads: Thread[] };

const byAge = (one: Note, other: Note) =>
  one.created_at.localeCompare(other.created_at) || Number(one.id) - Number(other.id);

/** A discussion on the diff is a thread. Any other is part of the conversation, with its replies. */
export async function readConversation(client: Client, pull: PullRequest): Promise<Conversation> {
  const item = { kind: "pull", number: pull.number } as const;
  const listed = await client.list(`${requestPath(pull.number)}/discussions`, Discussion);
  const threads: Thread[] = [];
  const said: Note[] = [];
  for (const discussion of new Map(listed.map((one) => [one.id, one])).values()) {
    const notes = await withoutOwnTouches(client, item, discussion.notes);
    const shown = notes.filter(isPublic);
    const [first] = shown;
    said.push(...notes.flatMap(withoutWords));
    if (first?.position) {
      const comments = shown.map((note) => toComment(client, item, asWritten(note)));
      threads.push({ id: discussion.id, ...stateOf(first, first.position, notes, pull.head), comments });
    } else said.push(...shown.filter((note) => !isApprovalNote(note, client.selfId)));
  }
  return {
    notes: listed.flatMap(({ notes }) => notes).sort(byAge),
    comments: said.sort(byAge).map((note) => ({
      ...toComment(client, item, note),
      ...(isInternal(note) && note.body === WITHHELD && { isWithheld: true as const }),
    })),
    threads,
  };
}

const asWritten = (note: Note) =>
  note.body.startsWith(MARKER_START) ? { ...note, body: withoutRanges(note.body) } : note;

const WITHHELD = "(an internal note)";

/**
 * No word of an internal note may be quoted or shown to a model. But it may object, so it passes without its words:
 * as a bare hold, or as a comment that nobody has read.
 */
function withoutWords(note: Note): Note[] {
  if (note.system || !isInternal(note)) return [];
  if (/^[ \t]*\/reeve[ \t]+(?:hold|stop)\b/im.test(note.body)) return [{ ...note, body: "/reeve hold" }];
  return [{ ...note, body: /^\/reeve[ \t]+unhold\s*$/i.test(note.body) ? "/reeve unhold" : WITHHELD }];
}

function stateOf(first: ThreadNote, position: z.infer<typeof Position>, notes: ThreadNote[], head: string) {
  const { head_sha, old_path, new_path, old_line, new_line } = position;
  const resolved = notes.every((note) => note.system || note.resolved);
  // A position lags behind each push for a moment, so only GitLab's note shows that the line itself has changed.
  const wasChanged = notes.some(({ system, body }) => system && /^changed this (line|file) in /.test(body));
  return {
    path: new_path || old_path,
    line: new_line ?? old_line ?? null,
    ...(!new_line && old_line ? { side: "old" as const } : {}),
    resolved,
    ...(resolved && { resolvedBy: first.resolved_by?.id ?? null }),
    outdated: wasChanged && head_sha !== head,
  };
}
