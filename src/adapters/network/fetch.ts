import type { Env } from "../../domain/env.ts";
import { messageOf } from "../../domain/errors.ts";
import { namesProxy, proxyFor } from "./proxy.ts";

const UNKNOWN_AUTHORITY = /^(UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|(DEPTH_ZERO_)?SELF_SIGNED_CERT)/;

/**
 * A `fetch` that goes through the proxies that `env` names, and changes nothing global. It takes an address,
 * not a `Request`. Node gives up on a server that is silent for 300 s: a `patient` one waits as long as the
 * caller's signal allows, since a local model can think for many minutes.
 */
export function fetchFor(env: Env, { patient = false } = {}): typeof fetch {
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
export function fetchTo(address: string, env: Env, options?: { patient: boolean }): typeof fetch {
  if (URL.canParse(address)) proxyFor(env, address);
  return fetchFor(env, options);
}

/** Callers show the message of a failed fetch's cause. */
function withCure(error: unknown): unknown {
  if (!(error instanceof TypeError) || !isUnknownAuthority(error.cause)) return error;
  const message = `${messageOf(error.cause)}. To trust a private certificate authority, set NODE_EXTRA_CA_CERTS to its PEM file`;
  return new TypeError(error.message, { cause: new Error(message, { cause: error.cause }) });
}

function isUnknownAuthority(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return ("code" in error && UNKNOWN_AUTHORITY.test(String(error.code))) || isUnknownAuthority(error.cause);
}
