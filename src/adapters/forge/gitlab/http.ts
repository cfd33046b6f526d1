import { fetchWithinOrigin, type Reply, replyOf, TIMEOUT_MS, unanswered } from "../http.ts";
import { withRetries } from "../retry.ts";
import { DOWNLOAD_TIMEOUT_MS } from "../sources/limits.ts";
import { defusedJson } from "./quick-actions.ts";
import { faultOf } from "./replies.ts";

const GITLAB = { name: "GitLab", variable: "GITLAB_URL" };

export type Call = {
  method: "GET" | "POST" | "PUT" | "DELETE";
  /** Below `/api/v4`, already escaped, with its query. A text to be posted goes in the body, never here. */
  path: string;
  body?: object | undefined;
  maxBytes?: number;
};

export type Connection = { api: string; token: string; fetch: typeof fetch };

/** Any status is a reply; only a failure to get one rejects. A write is sent again only after a rate limit. */
export function sendTo(connection: Connection, call: Call): Promise<Reply> {
  const isRead = call.method === "GET";
  return withRetries(
    () => request(connection, call, TIMEOUT_MS, (name, response) => replyOf(name, response, call.maxBytes)),
    { isRead, faultIn: (reply) => !reply.ok && (isRead || reply.status === 429) && faultOf(reply) },
  );
}

/** For a body too large to hold. */
export function download(connection: Connection, path: string): Promise<AsyncIterable<Uint8Array>> {
  const send = () =>
    request(connection, { method: "GET", path }, DOWNLOAD_TIMEOUT_MS, async (name, response) => {
      if (response.ok && response.body) return response.body;
      throw faultOf(await replyOf(name, response));
    });
  return withRetries(send, { isRead: true });
}

/** Every request leaves here, and so does every text. */
async function request<T>(
  { api, token, fetch }: Connection,
  { method, path, body }: Call,
  timeoutMs: number,
  take: (call: string, response: Response) => Promise<T>,
): Promise<T> {
  const call = `${method} ${path.split("?")[0]}`;
  const url = new URL(api + path);
  try {
    const response = await fetchWithinOrigin(GITLAB, fetch, url, {
      method,
      headers: {
        authorization: `Bearer ${token}`,
        "user-agent": "reeve",
        ...(body && { "content-type": "application/json" }),
      },
      body: body && defusedJson(body),
      // GitLab takes fetch's usual `Sec-Fetch-Mode: cors` for hotlinking, and refuses an archive with 406.
      mode: "same-origin",
      signal: AbortSignal.timeout(timeoutMs),
    });
    return await take(call, response);
  } catch (cause) {
    throw unanswered(GITLAB, call, url, cause);
  }
}
