import { z } from "zod";
import type { Account } from "../../../domain/account.ts";

export const Id = z.int().transform(String);

/** A commit's times are in its author's zone, and others may be in the server's. */
export const Time = z.iso.datetime({ offset: true }).transform((time) => new Date(time).toISOString());

/** GitLab writes an empty text as null. */
export const Text = z
  .string()
  .nullish()
  .transform((text) => text ?? "");

/** The names that GitLab itself gives to the users behind tokens. Only a user's own page has the flag `bot`. */
const TOKEN_USER = /^(?:(?:project|group)_\d+_bot(?:\d*|_\w+)|service_account_\w+)$/;

const RawUser = z.object({
  id: Id,
  username: z.string(),
  name: z.string().nullish(),
  bot: z.boolean().optional(),
});

function toAccount({ id, username, bot }: z.infer<typeof RawUser>): Account {
  return { id, login: username, isBot: bot ?? TOKEN_USER.test(username) };
}

export const User = RawUser.transform(toAccount);

/** What a deleted account wrote passes to the Ghost User. */
export const Author = RawUser.nullish().transform((user) =>
  !user || (user.name === "Ghost User" && /^ghost\d*$/.test(user.username)) ? null : toAccount(user),
);

/** What issues and merge requests share, in GitLab's words. */
export const ItemReply = z.object({
  iid: z.int(),
  web_url: z.string(),
  title: z.string(),
  description: Text,
  author: Author,
  labels: z.array(z.string()),
  created_at: Time,
  updated_at: Time,
});

export function itemOf(item: z.infer<typeof ItemReply>) {
  return {
    number: item.iid,
    url: item.web_url,
    title: item.title,
    body: item.description,
    author: item.author,
    labels: item.labels,
    createdAt: item.created_at,
    updatedAt: item.updated_at,
  };
}

export const ProjectReply = z.object({
  id: Id,
  path: z.string(),
  path_with_namespace: z.string(),
  /** Absent while the repository is empty, or if the token may not read it. */
  default_branch: z.string().nullish(),
  web_url: z.url(),
});

export const CommitReply = z.object({
  id: z.string(),
  parent_ids: z.array(z.string()),
  message: Text.transform((message) => message.trimEnd()),
  committed_date: Time,
});

export const BranchReply = z.object({ commit: z.object({ id: z.string() }) });
