import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";

type Exposure = {
  /** The value of REEVE_DASHBOARD_TOKEN. */
  token: string | undefined;
  isLoopback: boolean;
  /** A server that takes webhooks is reached from outside, whatever it is bound to. */
  hasWebhookSecret: boolean;
};

const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d{1,5})?$/i;
/** A proxy may put its target's name in the Host header, but most also add one of these. */
const PROXY_HEADER = /^(forwarded|via|x-forwarded-.*|x-real-ip)$/;
const REFUSAL = { "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff" };
const CHALLENGE = { ...REFUSAL, "WWW-Authenticate": 'Basic realm="Reeve", charset="UTF-8"' };

const NO_TOKEN_SET = `The dashboard is off: this server may be reached from other machines, and it has no token.
Set REEVE_DASHBOARD_TOKEN to a long random value, such as the output of \`openssl rand -hex 32\`, and restart Reeve.
`;
const FOREIGN_HOST = `Without a token, the dashboard answers only as localhost, 127.0.0.1 or [::1].
Use one of those, or set REEVE_DASHBOARD_TOKEN and restart Reeve.
`;
const LOG_IN = `The dashboard needs the value of REEVE_DASHBOARD_TOKEN.
Give it as the password, with any user name, or send it as a Bearer token.
`;

export const isReachable = ({ token, isLoopback, hasWebhookSecret }: Exposure) =>
  Boolean(token?.trim()) || (isLoopback && !hasWebhookSecret);

/** Lets in whoever has the token. With none set, it lets in this machine alone, and only if nobody else can come. */
export function guard(exposure: Exposure): MiddlewareHandler {
  const expected = exposure.token?.trim();
  return async (c, next) => {
    if (expected) {
      return isSame(tokenIn(c.req.header("Authorization")), expected)
        ? next()
        : c.text(LOG_IN, 401, CHALLENGE);
    }
    const isProxied = Object.keys(c.req.header()).some((name) => PROXY_HEADER.test(name));
    if (!isReachable(exposure) || isProxied) return c.text(NO_TOKEN_SET, 403, REFUSAL);
    // Any web page can point a name of its own at this machine, but the browser then sends that name.
    return LOOPBACK_HOST.test(c.req.header("Host") ?? "") ? next() : c.text(FOREIGN_HOST, 403, REFUSAL);
  };
}

function tokenIn(authorization = ""): string {
  const [, scheme, credentials = ""] = /^(Bearer|Basic) +(\S.*)$/i.exec(authorization) ?? [];
  if (scheme?.toLowerCase() !== "basic") return credentials;
  const pair = Buffer.from(credentials, "base64").toString();
  return pair.slice(pair.indexOf(":") + 1);
}

/** Compares digests, so that the time taken tells nothing of the token's length either. */
function isSame(given: string, expected: string): boolean {
  const digestOf = (text: string) => createHash("sha256").update(text).digest();
  return timingSafeEqual(digestOf(given), digestOf(expected));
}
