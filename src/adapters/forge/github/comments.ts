import { z } from "zod";
import { type Comments, RECENT_COMMENTS } from "../port.ts";
import { type Client, PAGE_SIZE } from "./client.ts";
import { onStatus } from "./failure.ts";
import { Author } from "./listed.ts";
import { reactWith } from "./reactions.ts";

const ISSUES = "/repos/{owner}/{repo}/issues";

const Listed = z
  .object({
    id: z.number(),
    created_at: z.string(),
    user: Author,
    body: z.string().default(""),
    issue_url: z.string(),
    html_url: z.string(),
  })
  .transform(({ id, created_at, user, body, issue_url, html_url }) => ({
    id: String(id),
    author: user,
    body,
    createdAt: created_at,
    item: {
      kind: /\/pull\/\d+#/.test(html_url) ? "pull" : "issue",
      number: Number(issue_url.split("/").at(-1)),
    } as const,
  }));

export function createComments(client: Client): Comments {
  return {
    async *recent() {
      for (let page = 1; page * PAGE_SIZE <= RECENT_COMMENTS; page++) {
        const order = { sort: "created", direction: "desc", per_page: PAGE_SIZE, page };
        const comments = await client.get(`${ISSUES}/comments`, order, z.array(Listed));
        yield* comments;
        if (comments.length < PAGE_SIZE) return;
      }
    },
    async create(item, body) {
      await client.write(`POST ${ISSUES}/{issue_number}/comments`, { issue_number: item.number, body });
    },
    async edit(id, body) {
      await client.write(`PATCH ${ISSUES}/comments/{comment_id}`, { comment_id: id, body });
    },
    async remove(id) {
      await client
        .write(`DELETE ${ISSUES}/comments/{comment_id}`, { comment_id: id })
        .catch(onStatus([404], () => {}));
    },
    react: reactWith(client),
  };
}
