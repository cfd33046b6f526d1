import { UsageError } from "../domain/errors.ts";
import type { Remote } from "./git/remotes.ts";
import { endpointsOf } from "./github/endpoints.ts";

type Env = Record<string, string | undefined>;

/** A forge that the operator has set up. Credentials go to these and nowhere else. */
export type Site = { kind: "github" | "gitea"; url: string; host: string; pathPrefix: string };

export type Address = { site: Site; owner: string; name: string };

/** Gitea comes first: it is there only if the operator named it. */
export function sitesOf(env: Env): [Site, ...Site[]] {
  const apiUrl = env.GITHUB_API_URL?.trim() || "https://api.github.com";
  const github: Site = { kind: "github", url: apiUrl, host: endpointsOf(apiUrl).host, pathPrefix: "" };
  const giteaUrl = env.GITEA_URL?.trim();
  if (!giteaUrl) return [github];
  if (!/^https?:\/\//i.test(giteaUrl) || !URL.canParse(giteaUrl)) {
    throw new UsageError({
      place: "GITEA_URL",
      problem: "not an http or https address",
      cure: "Give the address of Gitea's home page, such as https://gitea.example.com.",
    });
  }
  const { host, pathname } = new URL(giteaUrl);
  return [
    { kind: "gitea", url: giteaUrl, host, pathPrefix: pathname.replace(/(\/api\/v1)?\/*$/, "") },
    github,
  ];
}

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
