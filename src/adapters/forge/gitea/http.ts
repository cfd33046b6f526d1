import { messageOf, ServiceError } from "../../../domain/errors.ts";
import { readUpTo } from "../../../domain/read-up-to.ts";
import { withRetries } from "../retry.ts";
import { DOWNLOAD_TIMEOUT_MS } from "../sources/limits.ts";
import { faultOf, type Reply } from "./replies.ts";

const TIMEOUT_MS = 60_000;
const MAX_REDIRECTS = 3;
const MAX_REPLY_BYTES = 256 * 2 ** 20;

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
    throw unanswered(call, url, cause);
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
    const response = await fetchWithinOrigin(fetch, url, {
      method,
      headers: headersOf(token),
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return await replyOf(call, response, maxBytes);
  } catch (cause) {
    throw unanswered(call, url, cause);
  }
}

async function replyOf(call: string, response: Response, maxBytes = MAX_REPLY_BYTES): Promise<Reply> {
  const { ok, status, headers } = response;
  return { call, ok, status, headers, bytes: await readUpTo(response, maxBytes) };
}

function unanswered(call: string, url: URL, cause: unknown): ServiceError {
  if (cause instanceof ServiceError) return cause;
  const reason = messageOf(cause instanceof Error && cause.cause ? cause.cause : cause);
  return new ServiceError({
    message: `Gitea at ${url.origin} did not answer ${call}: ${reason}. Check GITEA_URL, and that it is running.`,
    transient: true,
    cause,
  });
}

/** Gitea redirects the old name of a repository. Left to itself, fetch would turn such a POST into a GET. */
async function fetchWithinOrigin(send: typeof fetch, start: URL, init: RequestInit): Promise<Response> {
  let url = start;
  for (let hops = 0; ; hops++) {
    const response = await send(url, { ...init, redirect: "manual" });
    const location = response.headers.get("location");
    if (!location || ![301, 302, 307, 308].includes(response.status)) return response;
    await response.body?.cancel();
    url = new URL(location, url);
    if (url.origin !== start.origin || hops === MAX_REDIRECTS) {
      throw new ServiceError({
        message: `${start.origin} redirects to ${url.origin}${url.pathname}, and Reeve does not follow with its token. Set GITEA_URL to the address at which Gitea itself answers.`,
        transient: false,
      });
    }
  }
}
