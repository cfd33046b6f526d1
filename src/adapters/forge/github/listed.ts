// Issues and pull requests as REST lists them. Only REST has conditional requests, so polling uses it.

import { z } from "zod";
import type { Account } from "../../../domain/account.ts";
import type { Issue } from "../../../domain/issue.ts";
import type { PullRequest } from "../../../domain/pull.ts";
import { itemOf } from "../rest-item.ts";
import { botLogin } from "./vocabulary.ts";

export const Author = z
  .object({ id: z.number(), login: z.string(), type: z.string() })
  .nullable()
  .transform((user): Account | null => {
    // REST credits the work of a deleted account to this one.
    if (!user || user.login === "ghost") return null;
    const isBot = user.type === "Bot";
    return { id: String(user.id), login: isBot ? botLogin(user.login) : user.login, isBot };
  });

const Item = z.object({
  number: z.number(),
  html_url: z.string(),
  state: z.enum(["open", "closed"]),
  title: z.string(),
  body: z.string().nullish(),
  user: Author,
  labels: z.array(z.object({ name: z.string() })),
  created_at: z.string(),
  updated_at: z.string(),
});

/** Undefined for a pull request, which REST lists among the issues. */
export const ListedIssue = Item.extend({
  locked: z.boolean(),
  comments: z.number(),
  pull_request: z.object({}).nullish(),
}).transform((item): Issue | undefined =>
  item.pull_request ? undefined : { ...itemOf(item), locked: item.locked, commentCount: item.comments },
);

const Side = z.object({
  ref: z.string(),
  sha: z.string(),
  repo: z.object({ full_name: z.string() }).nullable(),
});

export const ListedPull = Item.extend({
  draft: z.boolean().default(false),
  head: Side,
  base: Side,
}).transform(
  (item): PullRequest => ({
    ...itemOf(item),
    draft: item.draft,
    head: item.head.sha,
    headBranch: item.head.ref,
    headRepository: item.head.repo?.full_name ?? null,
    base: item.base.ref,
    baseCommit: item.base.sha,
  }),
);
