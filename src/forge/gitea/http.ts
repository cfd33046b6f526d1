import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, ServiceError } from "../../domain/errors.ts";

const TIMEOUT_MS = 60_000;
const READ_RETRY_PAUSES_MS = [250, 1000];
const MAX_REDIRECTS = 3;
const MAX_REPLY_BYTES = 256 * 2 ** 20;

export type Call = {
  method: "GET" | "POST" | "PATCH" | "DELETE";
  /** Below `/api/v1`, already escaped, with its query. */
  path: string;
  body?: unknown;
  maxBytes?: number;
};

export type Reply = {
  /** The method and the path, for messages. */
  call: string;
  ok: boolean;
  status: number;
  headers: Headers;
  /** Undefined when the reply is longer than allowed. */
  bytes: Buffer | undefined;
};

export type Send = (call: Call) => Promise<Reply>;

/** Any status is a reply; only a failure to get one rejects. Reads are retried, writes never. */
export function transport(api: string, token: string): Send {
  return async (call) => {
    for (const pause of call.method === "GET" ? READ_RETRY_PAUSES_MS : []) {
      try {
        const reply = await sendOnce(api, token, call);
        if (reply.status < 500) return reply;
      } catch (error) {
        if (!worthRetrying(error)) throw error;
      }
      await sleep(pause);
    }
    return sendOnce(api, token, call);
  };
}

function worthRetrying(error: unknown): boolean {
  if (!(error instanceof ServiceError) || !error.transient) return false;
  return !(error.cause instanceof Error && error.cause.name === "TimeoutError");
}

async function sendOnce(api: string, token: string, { method, path, body, maxBytes }: Call): Promise<Reply> {
  const call = `${method} ${path.split("?")[0]}`;
  const url = new URL(api + path);
  try {
    const response = await fetchWithinOrigin(url, {
      method,
      headers: { authorization: `token ${token}`, "content-type": "application/json", "user-agent": "reeve" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const { ok, status, headers } = response;
    return { call, ok, status, headers, bytes: await readUpTo(response, maxBytes ?? MAX_REPLY_BYTES) };
  } catch (cause) {
    if (cause instanceof ServiceError) throw cause;
    const reason = messageOf(cause instanceof Error && cause.cause ? cause.cause : cause);
    throw new ServiceError({
      message: `Gitea at ${url.origin} did not answer ${call}: ${reason}. Check GITEA_URL, and that it is running.`,
      transient: true,
      cause,
    });
  }
}

/** Gitea redirects the old name of a repository. Left to itself, fetch would turn such a POST into a GET. */
async function fetchWithinOrigin(start: URL, init: RequestInit): Promise<Response> {
  let url = start;
  for (let hops = 0; ; hops++) {
    const response = await fetch(url, { ...init, redirect: "manual" });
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

async function readUpTo(response: Response, maxBytes: number): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of response.body ?? []) {
    length += chunk.length;
    if (length > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
