// Issues and pull requests as REST lists them. Only REST has conditional requests, so polling uses it.

import { z } from "zod";
import type { Account } from "../../../domain/account.ts";
import type { Issue } from "../../../domain/issue.ts";
import type { PullRequest } from "../../../domain/pull.ts";
import { itemOf, RestItem, RestSide } from "../rest-item.ts";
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

const Item = RestItem.extend({ user: Author });

/** Undefined for a pull request, which REST lists among the issues. */
export const ListedIssue = Item.extend({
  locked: z.boolean(),
  comments: z.number(),
  pull_request: z.object({}).nullish(),
}).transform((item): Issue | undefined =>
  item.pull_request ? undefined : { ...itemOf(item), locked: item.locked, commentCount: item.comments },
);

export const ListedPull = Item.extend({
  draft: z.boolean().default(false),
  head: RestSide,
  base: RestSide,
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
