import * as undici from "undici";
import type { Env } from "../../domain/env.ts";
import { messageOf, UsageError } from "../../domain/errors.ts";
import { proxyFor } from "./proxy.ts";
import type { ProxyServer } from "./proxy-address.ts";

const TUNNEL_TIMEOUT_MS = 20_000;
const NO_LIMITS = { headersTimeout: 0, bodyTimeout: 0 };

/** One for each proxy, so that connections are used again. */
const agents = new Map<string, undici.Dispatcher>();

/** Node's own `fetch` is not given the dispatcher, since each Node expects that of its own undici. */
export async function routedFetch(
  url: string,
  init: RequestInit | undefined,
  { env, patient }: { env: Env; patient: boolean },
): Promise<Response> {
  let proxy: ProxyServer | undefined;
  const dispatcher = new undici.Dispatcher();
  // Called for each redirect too, which may lead to a host with another route.
  dispatcher.dispatch = (request, handler) => {
    proxy = proxyFor(env, request.origin ?? url);
    return agentFor(proxy).dispatch({ ...request, ...(patient && NO_LIMITS) }, handler);
  };
  try {
    const response = (await undici.fetch(url, { ...(init as undici.RequestInit), dispatcher })) as Response;
    if (!proxy || !isProxysPage(response)) return response;
    await response.body?.cancel();
    const { status } = response;
    const cause =
      status < 500 ? refusal(status) : new Error(`an error page came back, with status ${status}`);
    throw new TypeError("fetch failed", { cause });
  } catch (error) {
    if (error instanceof Error && error.cause instanceof UsageError) throw error.cause;
    throw proxy && error instanceof Error ? naming(proxy, error) : error;
  }
}

/** Without a tunnel, a proxy's error comes as if from the host. Forges and models word theirs in JSON. */
function isProxysPage({ url, status, headers }: Response): boolean {
  const isPage = headers.get("content-type")?.startsWith("text/html") && !headers.has("retry-after");
  return Boolean(isPage) && url.startsWith("http:") && [401, 403, 500, 502, 503, 504].includes(status);
}

function naming({ origin, variable }: ProxyServer, error: Error): Error {
  const through = `through the proxy ${origin} (${variable})`;
  if (error.name === "TimeoutError") return new DOMException(`no answer in time ${through}`, error.name);
  if (!(error instanceof TypeError) || !error.cause) return error;
  const cause = messageOf(error.cause).endsWith("(407)") ? refusal(407) : error.cause;
  return new TypeError(error.message, { cause: new Error(`${through}: ${messageOf(cause)}`, { cause }) });
}

function agentFor(proxy: ProxyServer | undefined): undici.Dispatcher {
  const key = JSON.stringify([proxy?.origin, proxy?.login]);
  const agent = agents.get(key) ?? (proxy ? proxyAgent(proxy) : new undici.Agent());
  agents.set(key, agent);
  return agent;
}

function proxyAgent({ origin, login }: ProxyServer): undici.Dispatcher {
  return new undici.ProxyAgent({
    uri: origin,
    ...(login && { token: `Basic ${Buffer.from(login).toString("base64")}` }),
    // Most proxies open tunnels only to port 443, so plain HTTP is handed to them as it is.
    proxyTunnel: false,
    clientFactory: tunnelClient,
  });
}

/**
 * Reports any failure to open a tunnel as a refused connection, since nothing has reached the host. Left to
 * itself, undici asks a proxy that hangs up again without end, and calls a refusal "cancelled".
 */
function tunnelClient(origin: URL, options: object): undici.Dispatcher {
  const pool = new undici.Pool(origin, { ...options, headersTimeout: TUNNEL_TIMEOUT_MS });
  const open = pool.connect.bind(pool);
  const connect = async (request: undici.Dispatcher.ConnectOptions) => {
    const tunnel = await open(request).catch((cause: unknown) => {
      throw refused(messageOf(cause), cause);
    });
    if (tunnel.statusCode === 200) return tunnel;
    tunnel.socket.on("error", () => {}).destroy();
    throw refusal(tunnel.statusCode);
  };
  return Object.assign(pool, { connect });
}

function refusal(status: number): Error {
  // tinyproxy answers a wrong login with 401.
  const cure = [401, 407].includes(status)
    ? "Give it a valid login, as in http://USER:PASSWORD@HOST:PORT"
    : "Let it reach the host, or list the host in NO_PROXY";
  return refused(`it answered ${status}. ${cure}`);
}

const refused = (message: string, cause?: unknown) =>
  Object.assign(new Error(message, { cause }), { code: "ECONNREFUSED" });
