import { z } from "zod";
import type { Comment } from "../../../domain/comment.ts";
import { type Comments, RECENT_COMMENTS } from "../port.ts";
import type { Client } from "./client.ts";
import { Author, Id, listOf, Time } from "./schemas.ts";

export const CommentReply = z.object({
  id: Id,
  user: Author,
  body: z.string(),
  html_url: z.string(),
  created_at: Time,
  updated_at: Time,
});

export function editedAtOf(written: { created_at: string; updated_at: string }): string | null {
  return written.updated_at === written.created_at ? null : written.updated_at;
}

export function toComment(comment: z.infer<typeof CommentReply>): Comment {
  return {
    id: comment.id,
    author: comment.user,
    body: comment.body,
    createdAt: comment.created_at,
    editedAt: editedAtOf(comment),
    hidden: false,
    url: comment.html_url,
  };
}

/** Gitea does not page this list. */
export function readComments(client: Client, item: number): Promise<Comment[]> {
  return client.get(`issues/${item}/comments`, listOf(CommentReply.transform(toComment)));
}

const Listed = CommentReply.extend({ issue_url: z.string(), pull_request_url: z.string() }).transform(
  ({ id, user, body, created_at, issue_url, pull_request_url }) => ({
    id,
    author: user,
    body,
    createdAt: created_at,
    item: {
      kind: pull_request_url ? "pull" : "issue",
      number: Number((pull_request_url || issue_url).split("/").at(-1)),
    } as const,
  }),
);

export function giteaComments(client: Client): Comments {
  return {
    recent: () => client.lastItems("issues/comments", Listed, RECENT_COMMENTS),
    create: ({ number }, body) => client.write("POST", `issues/${number}/comments`, { body }),
    edit: (id, body) => client.write("PATCH", `issues/comments/${encodeURIComponent(id)}`, { body }),
    remove: (id) => client.write("DELETE", `issues/comments/${encodeURIComponent(id)}`),
    async react(_item, { id, url }, reaction) {
      // A review's words are a comment too, whose id only its address tells.
      const comment = id.startsWith("review-") ? /#issuecomment-(\d+)$/.exec(url)?.[1] : id;
      if (comment === undefined) return;
      const content = reaction === "taken" ? "+1" : "confused";
      await client.write("POST", `issues/comments/${encodeURIComponent(comment)}/reactions`, { content });
    },
  };
}
