import { LRUCache } from "lru-cache";
import { readUpTo } from "../../../domain/read-up-to.ts";

const TIMEOUT_MS = 30_000;
const CACHE_BYTES = 16 * 2 ** 20;
const CACHE_ENTRIES = 1_000;

const LARGEST_DIFF_MIB = 64;
/** A blob of 100 MB is a third larger in base64. */
const LARGEST_REPLY_MIB = 256;
/** GitHub's own status for a diff that is too large. */
const TOO_LARGE = 406;
const REPEAT_ELSEWHERE = [307, 308];

type Reply = { headers: Headers; body: Buffer<ArrayBuffer> };

/** Adds a time-out to every request, and makes repeated reads conditional: a 304 spends no quota. */
export function createTransport(send: typeof fetch) {
  const cache = new LRUCache<string, Reply>({
    max: CACHE_ENTRIES,
    maxSize: CACHE_BYTES,
    maxEntrySize: CACHE_BYTES / 4,
    // The library refuses a size of 0.
    sizeCalculation: ({ body }) => body.byteLength || 1,
  });
  return async (url: string, init: RequestInit): Promise<Response> => {
    const headers = new Headers(init.headers);
    const key = `${init.method} ${url} ${headers.get("accept")}`;
    const known = cache.get(key);
    const etag = known?.headers.get("etag");
    if (etag) headers.set("if-none-match", etag);

    const response = await follow(send, url, { ...init, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    const mebibytes = headers.get("accept")?.endsWith(".diff") ? LARGEST_DIFF_MIB : LARGEST_REPLY_MIB;
    // Octokit takes a body that breaks off for an empty one, and an empty diff hides a whole change.
    const body = await readUpTo(response, mebibytes * 2 ** 20);
    if (!body)
      return Response.json({ message: `Reeve reads no reply over ${mebibytes} MiB` }, { status: TOO_LARGE });
    const fresh = { headers: response.headers, body };
    const { status, reply } =
      known && response.status === 304
        ? { status: 200, reply: known }
        : { status: response.status, reply: fresh };
    if (init.method === "GET" && status === 200)
      cache.set(key, reply.headers.has("etag") ? reply : undefined);
    return new Response(reply.body.byteLength > 0 ? reply.body : null, { status, headers: reply.headers });
  };
}

/**
 * A write follows a renamed repository (307), and nothing else. After a 301, fetch would turn a POST into
 * a GET that succeeds, or carry a PATCH to an issue that now belongs to another repository.
 */
async function follow(send: typeof fetch, url: string, init: RequestInit): Promise<Response> {
  if (init.method === "GET") return send(url, init);
  const write = (to: string) => send(to, { ...init, redirect: "manual" });
  const response = await write(url);
  if (!REPEAT_ELSEWHERE.includes(response.status)) return response;
  const next = new URL(response.headers.get("location") ?? "", url);
  if (next.origin !== new URL(url).origin) return response;
  await response.body?.cancel();
  return write(next.href);
}
