import { unescape as percentDecoded } from "node:querystring";
import type { Env } from "../../domain/env.ts";
import { UsageError } from "../../domain/errors.ts";

/** `origin` is safe to show. `login` is USER:PASSWORD. */
export type ProxyServer = { variable: string; origin: string; login?: string };

/** The login is cut off by hand: a URL parser takes a password with a raw `/` or `#` for the host. */
function partsOf(value: string) {
  const [, scheme = "http", login, place = ""] =
    /^(?:([a-z][\w+.-]*):\/\/)?(?:(.*)@)?(.*)$/is.exec(value) ?? [];
  return { scheme: scheme.toLowerCase(), login, place };
}

export function parseProxy(variable: string, value: string): ProxyServer {
  const { scheme, login, place } = partsOf(value);
  const address = `${scheme}://${place}`;
  const url = /^https?$/.test(scheme) && URL.canParse(address) ? new URL(address) : undefined;
  if (url?.pathname !== "/") {
    throw new UsageError({
      place: variable,
      problem: scheme.startsWith("socks")
        ? "Reeve cannot use a SOCKS proxy"
        : "this is not a proxy's address",
      cure: "Name an HTTP proxy, as in http://proxy.example.com:3128, or list the host in NO_PROXY.",
    });
  }
  const both = login && percentDecoded(login.includes(":") ? login : `${login}:`);
  return { variable, origin: url.origin, ...(both && { login: both }) };
}

/** With a scheme, and its login escaped. */
export function inFull(value: string | undefined): string | undefined {
  if (!value) return undefined;
  const { scheme, login, place } = partsOf(value);
  const escaped = login?.replace(/[^:]+|(?<=:.*):/g, (part) => encodeURIComponent(percentDecoded(part)));
  return `${scheme}://${escaped ? `${escaped}@` : ""}${place}`;
}

/** The proxies' logins and passwords, to be masked: a program that Reeve starts may print them. */
export function proxySecrets(env: Env): string[] {
  return Object.entries(env)
    .flatMap(([name, value]) =>
      /^(https?|all)_proxy$/i.test(name) && value ? [value, inFull(value) ?? ""] : [],
    )
    .flatMap((value) => partsOf(value.trim()).login ?? [])
    .flatMap((login) => [login, percentDecoded(login)])
    .flatMap((login) => [login, login.slice(login.indexOf(":") + 1)]);
}
