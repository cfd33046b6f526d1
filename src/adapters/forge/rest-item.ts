import type { Account } from "../../domain/account.ts";

type RestItem = Record<"html_url" | "title" | "created_at" | "updated_at", string> & {
  number: number;
  state: "open" | "closed";
  body?: string | null | undefined;
  user: Account | null;
  labels: { name: string }[];
};

/** What issues and pull requests share, in the field names of GitHub's REST API, which Gitea copies. */
export function itemOf(item: RestItem) {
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
