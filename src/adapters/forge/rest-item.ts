import { z } from "zod";
import type { Account } from "../../domain/account.ts";

/** What issues and pull requests share in GitHub's REST API, which Gitea copies. A driver adds `user`. */
export const RestItem = z.object({
  number: z.int(),
  html_url: z.string(),
  state: z.enum(["open", "closed"]),
  title: z.string(),
  body: z.string().nullish(),
  labels: z.array(z.object({ name: z.string() })),
  created_at: z.string(),
  updated_at: z.string(),
});

/** A pull request's head or base. */
export const RestSide = z.object({
  ref: z.string(),
  sha: z.string(),
  repo: z.object({ full_name: z.string() }).nullish(),
});

export function itemOf(item: z.infer<typeof RestItem> & { user: Account | null }) {
  return {
    number: item.number,
    url: item.html_url,
    state: item.state,
    title: item.title,
    body: item.body ?? "",
    author: item.user,
    labels: item.labels.map(({ name }) => name),
    createdAt: item.created_at,
    updatedAt: item.updated_at,
  };
}
