const TIMEOUT_MS = 30_000;
const CACHE_BYTES = 16 * 2 ** 20;
const CACHE_ENTRIES = 1_000;

type Reply = { headers: Headers; body: ArrayBuffer };

/** The most recently used replies that carry an ETag. */
class ReplyCache {
  readonly #replies = new Map<string, Reply>();
  #bytes = 0;

  get(key: string): Reply | undefined {
    return this.#replies.get(key);
  }

  keep(key: string, reply: Reply): void {
    this.#drop(key);
    if (!reply.headers.has("etag") || reply.body.byteLength > CACHE_BYTES / 4) return;
    this.#replies.set(key, reply);
    this.#bytes += reply.body.byteLength;
    for (const oldest of this.#replies.keys()) {
      if (this.#bytes <= CACHE_BYTES && this.#replies.size <= CACHE_ENTRIES) break;
      this.#drop(oldest);
    }
  }

  #drop(key: string): void {
    this.#bytes -= this.#replies.get(key)?.body.byteLength ?? 0;
    this.#replies.delete(key);
  }
}

/** Adds a time-out to every request, and makes repeated reads conditional: a 304 spends no quota. */
export function createTransport(send: typeof fetch) {
  const cache = new ReplyCache();
  return async (url: string, init: RequestInit): Promise<Response> => {
    const headers = new Headers(init.headers);
    const key = `${init.method} ${url} ${headers.get("accept")}`;
    const known = cache.get(key);
    const etag = known?.headers.get("etag");
    if (etag) headers.set("if-none-match", etag);

    const response = await send(url, { ...init, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    // Octokit takes a body that breaks off for an empty one, and an empty diff hides a whole change.
    const fresh = { headers: response.headers, body: await response.arrayBuffer() };
    const { status, reply } =
      known && response.status === 304
        ? { status: 200, reply: known }
        : { status: response.status, reply: fresh };
    if (init.method === "GET" && status === 200) cache.keep(key, reply);
    return new Response(reply.body.byteLength > 0 ? reply.body : null, { status, headers: reply.headers });
  };
}
