import { z } from "zod";
import { type Comments, RECENT_COMMENTS } from "../port.ts";
import { type Client, itemPath } from "./client.ts";
import { isPublic, NoteReply, notePath, toComment } from "./notes.ts";
import { complaintOf, faultOf } from "./replies.ts";

const CommentEvent = z.object({
  note: NoteReply.extend({ noteable_type: z.string(), noteable_iid: z.int().nullish() }).nullish(),
});

const KINDS: Record<string, "pull" | "issue"> = { MergeRequest: "pull", Issue: "issue" };

export function gitlabComments(client: Client): Comments {
  return {
    /** Only the project's activity lists the notes of all its items. */
    async *recent() {
      let count = 0;
      for await (const { note } of client.each("events?action=commented&sort=desc", CommentEvent)) {
        const kind = note && KINDS[note.noteable_type];
        if (kind && note.noteable_iid && isPublic(note)) {
          const item = { kind, number: note.noteable_iid };
          const { id, author, body, createdAt } = toComment(client, item, note);
          yield { id, author, body, createdAt, item };
        }
        if (++count === RECENT_COMMENTS) return;
      }
    },
    create: (item, body) => client.write("POST", `${itemPath(item)}/notes`, { body }),
    edit: async (id, body) => client.write("PUT", notePath(id), { body }),
    remove: async (id) => client.write("DELETE", notePath(id)),
    async react(_item, { id }, reaction) {
      // An approval has no words to react to.
      if (id.startsWith("review-")) return;
      const body = { name: reaction === "taken" ? "thumbsup" : "confused" };
      const reply = await client.send({ method: "POST", path: `${notePath(id)}/award_emoji`, body });
      if (!reply.ok && !/already been taken/.test(complaintOf(reply))) throw faultOf(reply);
    },
  };
}
