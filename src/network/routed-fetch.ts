import * as undici from "undici";
import { messageOf, UsageError } from "../domain/errors.ts";
import { type Env, proxyFor } from "./proxy.ts";
import type { ProxyServer } from "./proxy-address.ts";

const TUNNEL_TIMEOUT_MS = 20_000;
const NO_LIMITS = { headersTimeout: 0, bodyTimeout: 0 };
const LOGIN_WANTED = "it answered 407. Give it a valid login, as in http://USER:PASSWORD@HOST:PORT";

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
    return (await undici.fetch(url, { ...(init as undici.RequestInit), dispatcher })) as Response;
  } catch (error) {
    if (error instanceof Error && error.cause instanceof UsageError) throw error.cause;
    throw proxy && error instanceof Error ? naming(proxy, error) : error;
  }
}

function naming({ origin, variable }: ProxyServer, error: Error): Error {
  const through = `through the proxy ${origin} (${variable})`;
  if (error.name === "TimeoutError") return new DOMException(`no answer in time ${through}`, error.name);
  if (!(error instanceof TypeError) || !error.cause) return error;
  const cause = messageOf(error.cause).endsWith("(407)") ? refused(LOGIN_WANTED) : error.cause;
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
    if (tunnel.statusCode === 407) throw refused(LOGIN_WANTED);
    throw refused(`it answered ${tunnel.statusCode}. Let it reach the host, or list the host in NO_PROXY`);
  };
  return Object.assign(pool, { connect });
}

const refused = (message: string, cause?: unknown) =>
  Object.assign(new Error(message, { cause }), { code: "ECONNREFUSED" });
