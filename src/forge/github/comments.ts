import type { Comments } from "../port.ts";
import type { Client } from "./client.ts";
import { onStatus } from "./failure.ts";

const ISSUES = "/repos/{owner}/{repo}/issues";

export function createComments(client: Client): Comments {
  return {
    async create(item, body) {
      await client.write(`POST ${ISSUES}/{issue_number}/comments`, { issue_number: item, body });
    },
    async edit(id, body) {
      await client.write(`PATCH ${ISSUES}/comments/{comment_id}`, { comment_id: id, body });
    },
    async remove(id) {
      await client
        .write(`DELETE ${ISSUES}/comments/{comment_id}`, { comment_id: id })
        .catch(onStatus([404], () => {}));
    },
  };
}
