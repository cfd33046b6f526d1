import { z } from "zod";
import type { Comment } from "../../domain/comment.ts";
import type { Comments } from "../port.ts";
import type { Client } from "./client.ts";
import { Author, Id, listOf, Time } from "./schemas.ts";

const CommentReply = z
  .object({
    id: Id,
    user: Author,
    body: z.string(),
    html_url: z.string(),
    created_at: Time,
    updated_at: Time,
  })
  .transform(
    (comment): Comment => ({
      id: comment.id,
      author: comment.user,
      body: comment.body,
      createdAt: comment.created_at,
      editedAt: comment.updated_at === comment.created_at ? null : comment.updated_at,
      hidden: false,
      url: comment.html_url,
    }),
  );

/** Gitea does not page this list. */
export function readComments(client: Client, item: number): Promise<Comment[]> {
  return client.get(`issues/${item}/comments`, listOf(CommentReply));
}

export function giteaComments(client: Client): Comments {
  return {
    create: (item, body) => client.write("POST", `issues/${item}/comments`, { body }),
    edit: (id, body) => client.write("PATCH", `issues/comments/${encodeURIComponent(id)}`, { body }),
    remove: (id) => client.write("DELETE", `issues/comments/${encodeURIComponent(id)}`),
  };
}
