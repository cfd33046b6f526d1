import { fetchWithinOrigin, replyOf, TIMEOUT_MS, unanswered } from "../http.ts";
import { withRetries } from "../retry.ts";
import { DOWNLOAD_TIMEOUT_MS } from "../sources/limits.ts";
import { faultOf, type Reply } from "./replies.ts";

const GITEA = { name: "Gitea", variable: "GITEA_URL" };

export type Call = {
  method: "GET" | "POST" | "PATCH" | "DELETE";
  /** Below `/api/v1`, already escaped, with its query. */
  path: string;
  body?: unknown;
  maxBytes?: number;
};

export type Connection = { api: string; token: string; fetch: typeof fetch };

/** Any status is a reply; only a failure to get one rejects. Reads are retried, writes never. */
export function sendTo(connection: Connection, call: Call): Promise<Reply> {
  const send = () => sendOnce(connection, call);
  if (call.method !== "GET") return send();
  return withRetries(send, { isRead: true, faultIn: (reply) => !reply.ok && faultOf(reply) });
}

/** For a body too large to hold. Gitea may redirect to its object store, and `fetch` then drops the token. */
export async function download(
  { api, token, fetch }: Connection,
  path: string,
): Promise<AsyncIterable<Uint8Array>> {
  const call = `GET ${path}`;
  const url = new URL(api + path);
  try {
    const signal = AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS);
    const response = await fetch(url, { headers: headersOf(token), signal });
    if (response.ok && response.body) return response.body;
    throw faultOf(await replyOf(call, response));
  } catch (cause) {
    throw unanswered(GITEA, call, url, cause);
  }
}

function headersOf(token: string) {
  return { authorization: `token ${token}`, "content-type": "application/json", "user-agent": "reeve" };
}

async function sendOnce(
  { api, token, fetch }: Connection,
  { method, path, body, maxBytes }: Call,
): Promise<Reply> {
  const call = `${method} ${path.split("?")[0]}`;
  const url = new URL(api + path);
  try {
    const response = await fetchWithinOrigin(GITEA, fetch, url, {
      method,
      headers: headersOf(token),
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return await replyOf(call, response, maxBytes);
  } catch (cause) {
    throw unanswered(GITEA, call, url, cause);
  }
}
