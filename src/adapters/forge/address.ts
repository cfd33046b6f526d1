import { UsageError } from "../../domain/errors.ts";
import type { Address, Site } from "./driver.ts";
import type { Remote } from "./git/remotes.ts";

export type { Address, Site };

const SLUG = /^([\w.-]+)\/([\w.-]+?)(?:\.git)?$/;

export function splitSlug(slug: string): { owner: string; name: string } | undefined {
  const [, owner, name] = SLUG.exec(slug) ?? [];
  return owner && name && ![owner, name].some((part) => /^\.+$/.test(part)) ? { owner, name } : undefined;
}

/** The repository that a web address is in, and the rest of its path. */
export function addressOfUrl(url: URL, sites: Site[]): Address & { rest: string[] } {
  const host = url.host.replace(/^www\./, "");
  const site = sites.find((one) => one.host === host && url.pathname.startsWith(`${one.pathPrefix}/`));
  if (!site) {
    throw new UsageError({
      place: url.origin,
      problem: "not a forge that Reeve is set up for",
      cure: "Set GITEA_URL, or GITHUB_API_URL for GitHub Enterprise Server.",
    });
  }
  const [owner, name, ...rest] = url.pathname.slice(site.pathPrefix.length).split("/").filter(Boolean);
  const slug = splitSlug(`${owner ?? ""}/${name ?? ""}`);
  if (slug) return { site, ...slug, rest };
  throw new UsageError({
    place: url.origin + url.pathname,
    problem: "the address names no repository",
    cure: "Copy it again from the browser.",
  });
}

/** Ports are not compared, because a remote may use SSH. */
export function addressOfRemote({ host, path }: Remote, sites: Site[]): Address | undefined {
  const hostname = (text: string) => text.toLowerCase().replace(/:\d+$/, "");
  const site = sites.find((one) => hostname(one.host) === hostname(host));
  const slug = splitSlug(path.split("/").slice(-2).join("/"));
  return site && slug && { site, ...slug };
}
