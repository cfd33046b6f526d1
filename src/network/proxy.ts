import { BlockList, isIP } from "node:net";
import { unescape as percentDecoded } from "node:querystring";
import { UsageError } from "../domain/errors.ts";

export type Env = Record<string, string | undefined>;

/** `origin` is safe to show. `login` is USER:PASSWORD. */
export type ProxyServer = { variable: string; origin: string; login?: string };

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
  const bare = entry.toLowerCase().replace(/^https?:\/\/|\/$/g, "");
  const [, place = bare, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(bare) ?? [];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  const [name = "", bits] = place.replace(/^\*?\.|\.$|[[\]]/g, "").split("/");
  const host = url.hostname.replace(/\.$|[[\]]/g, "");
  if (!isIP(host)) return `.${host}`.endsWith(`.${name}`);
  if (!isIP(name)) return name.endsWith(".*") && host.startsWith(name.replace(/(\.\*)+$/, "."));

  const most = isIP(name) === 4 ? 32 : 128;
  if (bits !== undefined && !(/^\d+$/.test(bits) && Number(bits) <= most)) return false;
  const range = new BlockList();
  range.addSubnet(name, Number(bits ?? most), familyOf(name));
  return range.check(host, familyOf(host));
}

const familyOf = (address: string) => (isIP(address) === 4 ? "ipv4" : "ipv6");

/** The login is cut off by hand: a URL parser takes a password with a raw `/` or `#` for the host. */
function partsOf(value: string) {
  const [, scheme = "http", login, place = ""] =
    /^(?:([a-z][\w+.-]*):\/\/)?(?:(.*)@)?(.*)$/is.exec(value) ?? [];
  return { scheme: scheme.toLowerCase(), login, place };
}

function parseProxy(variable: string, value: string): ProxyServer {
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
