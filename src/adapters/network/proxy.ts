import { BlockList, isIP } from "node:net";
import type { Env } from "../../domain/env.ts";
import { inFull, type ProxyServer, parseProxy } from "./proxy-address.ts";

const LOOPBACK = ["localhost", "127.0.0.0/8", "::1", "0.0.0.0"];

/** Lower case comes first, as with curl and git. */
function setting(env: Env, name: string) {
  const variable = [name, name.toUpperCase()].find((each) => env[each]?.trim());
  return variable ? { variable, value: env[variable]?.trim() ?? "" } : undefined;
}

export const namesProxy = (env: Env): boolean =>
  Boolean(setting(env, "https_proxy") ?? setting(env, "http_proxy"));

/** The proxy that a request to `address` goes through. One that cannot be used is a fault only if it is needed. */
export function proxyFor(env: Env, address: string | URL): ProxyServer | undefined {
  const url = new URL(address);
  const proxy = setting(env, url.protocol === "https:" ? "https_proxy" : "http_proxy");
  if (!proxy || directHosts(env).some((entry) => covers(entry, url))) return undefined;
  return parseProxy(proxy.variable, proxy.value);
}

function directHosts(env: Env): string[] {
  const listed = setting(env, "no_proxy")?.value.split(/[\s,;"']+/) ?? [];
  return [...LOOPBACK, ...listed.filter(Boolean)];
}

/** undici's own reading of NO_PROXY knows no ranges, and takes `example.com` without its subdomains. */
function covers(entry: string, url: URL): boolean {
  if (entry === "*") return true;
  const bare = entry.toLowerCase().replace(/^https?:\/\/|\/(?!\d+$).*/g, "");
  const [, place = bare, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(bare) ?? [];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  const [name = "", bits] = place.replace(/^[*.]+|\.$|[[\]]/g, "").split("/");
  const host = url.hostname.replace(/\.$|[[\]]/g, "");
  if (!isIP(host)) return `.${host}`.endsWith(`.${name}`);
  if (!isIP(name)) return name.endsWith(".*") && host.startsWith(name.replace(/(\.\*)+$/, "."));

  const most = isIP(name) === 4 ? 32 : 128;
  if (Number(bits) > most) return false;
  const range = new BlockList();
  range.addSubnet(name, Number(bits ?? most), familyOf(name));
  return range.check(host, familyOf(host));
}

const familyOf = (address: string) => (isIP(address) === 4 ? "ipv4" : "ipv6");

/**
 * The proxy variables for a program that Reeve starts. Programs differ in the case that they read, few
 * guess a scheme, and few spare loopback. `address` is where the program will connect, if that is known.
 */
export function proxyVariables(env: Env, address?: string): Record<string, string> {
  if (!namesProxy(env)) return {};
  const direct = directHosts(env);
  const url = address && URL.canParse(address) ? new URL(address) : undefined;
  const own = url && direct.some((entry) => covers(entry, url)) ? [url.hostname] : [];
  const values = {
    https_proxy: inFull(setting(env, "https_proxy")?.value),
    http_proxy: inFull(setting(env, "http_proxy")?.value),
    no_proxy: direct.includes("*") ? "*" : [...new Set([...own, "127.0.0.1", ...direct])].join(","),
  };
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) =>
      value ? [name, name.toUpperCase()].map((variable) => [variable, value]) : [],
    ),
  );
}
