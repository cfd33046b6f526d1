import { UsageError } from "../../domain/errors.ts";
import type { PullSign } from "../../domain/pull-sign.ts";
import type { Address, Site } from "./driver.ts";
import type { Remote } from "./git/remotes.ts";
import type { ItemAddress } from "./port.ts";

export type { Address, Site };

const PART = /^(?!\.+$)[\w.-]+$/;
const SHORT_ITEM = /^(?:([^#!\s]+)?([#!]))?([1-9]\d{0,8})$/;
const ITEM_PAGE = /^(pulls?|merge_requests|issues|work_items)\/([1-9]\d{0,8})(\/|$)/;

export const HOW_TO_ADD_A_FORGE =
  "Set GITLAB_TOKEN for GitLab.com. For a server of your own, set GITLAB_URL, GITEA_URL or GITHUB_API_URL.";

/** An item as someone wrote it: `#` before an issue, `!` before a pull request, or a bare number. */
export type WrittenItem = { sign: string | undefined; number: number };

/** `OWNER/NAME`. The owner may hold slashes only on a site with subgroups. */
export function splitSlug(slug: string, site?: Pick<Site, "hasSubgroups">) {
  const parts = slug.replace(/(?<=[^/])\.git$/, "").split("/");
  const isSlug = parts.every((part) => PART.test(part)) && (parts.length <= 2 || site?.hasSubgroups);
  const [name, owner] = [parts.pop(), parts.join("/")];
  return isSlug && owner && name ? { owner, name } : undefined;
}

/** `7`, `#7`, `!7`, `owner/name#7` or `group/sub/name!7`. */
export function splitItem(text: string): (WrittenItem & { slug: string | undefined }) | undefined {
  const [, slug, sign, number] = SHORT_ITEM.exec(text) ?? [];
  return number ? { slug, sign, number: Number(number) } : undefined;
}

/** `rest` is the path after the repository's. */
export function itemOnPage(rest: string[]): WrittenItem | undefined {
  const [, page, number] = ITEM_PAGE.exec(rest.join("/")) ?? [];
  return number
    ? { sign: page === "issues" || page === "work_items" ? "#" : "!", number: Number(number) }
    : undefined;
}

/** The reverse of `itemOnPage`. With no number, it is the list of pull requests. */
export function pageOf(kind: ItemAddress["kind"], number: number | undefined, sign: PullSign = "#"): string {
  if (number === undefined) return sign === "!" ? "-/merge_requests" : "pulls";
  // Where the two share their numbers, an issue's address leads to the pull request.
  if (sign === "#") return `issues/${number}`;
  return `-/${kind === "pull" ? "merge_requests" : "issues"}/${number}`;
}

/** Undefined if it may be either. Where the two share their numbers, each one's page redirects to the other's. */
export function kindOf({ sign }: WrittenItem, site: Site): ItemAddress["kind"] | undefined {
  if (!site.numbersItemsApart || sign === undefined) return undefined;
  return sign === "!" ? "pull" : "issue";
}

/** The repository that a web address is in, and the rest of its path. */
export function addressOfUrl(url: URL, sites: Site[]): Address & { rest: string[] } {
  const host = url.host.replace(/^www\./, "");
  const site = sites.find((one) => one.host === host && url.pathname.startsWith(`${one.pathPrefix}/`));
  if (!site) {
    throw new UsageError({
      place: url.origin,
      problem: "not a forge that Reeve is set up for",
      cure: HOW_TO_ADD_A_FORGE,
    });
  }
  const parts = url.pathname.slice(site.pathPrefix.length).split("/").filter(Boolean);
  const length = site.hasSubgroups ? [...parts, "-"].indexOf("-") : 2;
  const slug = splitSlug(parts.slice(0, length).join("/"), site);
  if (slug) return { site, ...slug, rest: parts.slice(site.hasSubgroups ? length + 1 : length) };
  throw new UsageError({
    place: url.origin + url.pathname,
    problem: "the address names no repository",
    cure: "Copy it again from the browser.",
  });
}

/** A port only settles a tie, because a remote may use SSH. That may also have a host name of its own. */
export function addressOfRemote({ host, path, isSsh }: Remote, sites: Site[]): Address | undefined {
  const hostname = (text: string) => text.toLowerCase().replace(/:\d+$/, "");
  const names = [hostname(host), hostname(host).replace(/^(alt)?ssh\./, "")];
  const site =
    sites.find((one) => one.host === host) ?? sites.find((one) => names.includes(hostname(one.host)));
  if (!site) return undefined;
  // Over SSH, the path lacks the prefix that it has over HTTP.
  const within =
    !isSsh && `/${path}`.startsWith(`${site.pathPrefix}/`) ? path.slice(site.pathPrefix.length) : path;
  const slug = splitSlug(site.hasSubgroups ? within : path.split("/").slice(-2).join("/"), site);
  return slug && { site, ...slug };
}
