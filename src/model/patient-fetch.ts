import type { Agent, RequestInit as UndiciInit } from "undici";

/** Node's own `fetch` gives up on a server that is silent for this long, and no option changes that. */
const NODE_WAITS_SECONDS = 300;

let dispatcher: Agent | undefined;

/** A `fetch` that waits as long as the caller's signal allows. A local model can think for many minutes. */
export function fetchWaiting(seconds: number): typeof fetch {
  if (seconds <= NODE_WAITS_SECONDS) return fetch;
  return async (url, init) => {
    const undici = await import("undici");
    dispatcher ??= new undici.Agent({ headersTimeout: 0, bodyTimeout: 0 });
    return (await undici.fetch(String(url), { ...(init as UndiciInit), dispatcher })) as Response;
  };
}
