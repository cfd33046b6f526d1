import { z } from "zod";
import type { Account } from "../../../domain/account.ts";
import { RestItem } from "../rest-item.ts";

const GHOST_ID = -1;
const ACTIONS_ID = -2;

export const Id = z.int().transform(String);

/** Gitea writes times in the server's own zone. */
export const Time = z.iso.datetime({ offset: true }).transform((time) => new Date(time).toISOString());

/** Gitea often writes an empty list as null. */
export function listOf<T>(item: z.ZodType<T>) {
  return z
    .array(item)
    .nullable()
    .transform((items) => items ?? []);
}

const RawUser = z.object({ id: z.int(), login: z.string() });

function toAccount({ id, login }: z.infer<typeof RawUser>): Account {
  return { id: String(id), login, isBot: id === ACTIONS_ID };
}

export const User = RawUser.transform(toAccount);

/** A deleted account shows as the Ghost user. */
export const Author = RawUser.nullish().transform((user) =>
  !user || user.id === GHOST_ID || user.id === 0 ? null : toAccount(user),
);

export const LabelReply = z.object({ id: z.int(), name: z.string() });

/** What issues and pull requests share. */
export const ItemReply = RestItem.extend({
  body: z.string(),
  user: Author,
  labels: listOf(LabelReply),
  created_at: Time,
  updated_at: Time,
});

export const RepositoryReply = z.object({
  id: Id,
  name: z.string(),
  owner: z.object({ login: z.string() }),
  default_branch: z.string(),
  html_url: z.url(),
  empty: z.boolean(),
  created_at: Time,
});

export const BranchReply = z.object({ commit: z.object({ id: z.string() }) });
