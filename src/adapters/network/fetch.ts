import type { Env } from "../../domain/env.ts";
import { messageOf } from "../../domain/errors.ts";
import { namesProxy, proxyFor } from "./proxy.ts";

const UNKNOWN_AUTHORITY = /^(UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|(DEPTH_ZERO_)?SELF_SIGNED_CERT)/;
const NO_CONNECTION =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|SSL/;
/** How long Node's own `fetch` waits for a silent server. */
const NODE_WAITS_SECONDS = 300;

/**
 * A `fetch` that goes through the proxies that `env` names, and changes nothing global. It takes an address,
 * not a `Request`. It waits for a silent server as long as the caller's signal allows, if `waitSeconds` is more
 * than Node would: a local model can think for many minutes.
 */
export function fetchFor(env: Env, { waitSeconds = 0 } = {}): typeof fetch {
  const patient = waitSeconds >= NODE_WAITS_SECONDS;
  return async (url, init) => {
    try {
      if (!patient && !namesProxy(env)) return await fetch(url, init);
      const { routedFetch } = await import("./routed-fetch.ts");
      return await routedFetch(String(url), init, { env, patient });
    } catch (error) {
      throw withCure(error);
    }
  };
}

/** For a service at a known address. A proxy that cannot be used is refused now, and not taken for an outage. */
export function fetchTo(address: string, env: Env, options?: { waitSeconds: number }): typeof fetch {
  if (URL.canParse(address)) proxyFor(env, address);
  return fetchFor(env, options);
}

/** Callers show the message of a failed fetch's cause. */
function withCure(error: unknown): unknown {
  if (!(error instanceof TypeError) || !hasCode(error.cause, UNKNOWN_AUTHORITY)) return error;
  const message = `${messageOf(error.cause)}. To trust a private certificate authority, set NODE_EXTRA_CA_CERTS to its PEM file`;
  return new TypeError(error.message, { cause: new Error(message, { cause: error.cause }) });
}

/** Whether a failed request cannot have reached its server. */
export const neverConnected = (error: unknown) => hasCode(error, NO_CONNECTION);

function hasCode(error: unknown, codes: RegExp): boolean {
  if (!(error instanceof Error)) return false;
  return ("code" in error && codes.test(String(error.code))) || hasCode(error.cause, codes);
}
