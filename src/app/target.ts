import {
  type Address,
  addressOfRemote,
  addressOfUrl,
  HOW_TO_ADD_A_FORGE,
  itemOnPage,
  kindOf,
  splitItem,
  splitSlug,
} from "../adapters/forge/address.ts";
import { forgeFromEnv, sitesOf } from "../adapters/forge/from-env.ts";
import { openCheckout } from "../adapters/forge/git/repository.ts";
import type { Forge, ItemAddress } from "../adapters/forge/port.ts";
import { messageOf, ServiceError, UsageError } from "../domain/errors.ts";
import type { Host } from "./host.ts";
import { progress } from "./output.ts";

export type RepoOption = { repo?: string };

/** What a command works on. */
type Wanted = ItemAddress["kind"] | "either";

const asUrl = (text: string) =>
  /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;

/** `123`, `owner/repo#123` or a URL. With none, the current branch's pull request. */
export async function openTarget(
  host: Host,
  target: string | undefined,
  { repo }: RepoOption,
  wanted: Wanted = "pull",
) {
  if (target === undefined) {
    const forge = await openRepository(host, repo);
    return { forge, kind: "pull" as const, number: await currentPull(host, forge) };
  }
  const { address, ...item } = await parseTarget(host, target, repo, wanted);
  return { forge: await forgeFromEnv(address, host.env), ...item };
}

/** Like `openTarget`, but a target that is given costs no request. */
export async function locateTarget(host: Host, target: string | undefined, { repo }: RepoOption) {
  if (target !== undefined) return parseTarget(host, target, repo, "pull");
  const address = await repositoryAddress(host, repo);
  return { address, number: await currentPull(host, await forgeFromEnv(address, host.env)) };
}

/** `kind` is undefined where the address leaves it open. */
async function parseTarget(host: Host, target: string, repo: string | undefined, wanted: Wanted) {
  const url = asUrl(target);
  const place = url ? url.origin + url.pathname : target;
  const page = url && addressOfUrl(url, sitesOf(host.env));
  const short = url ? undefined : splitItem(target);
  const item = page ? itemOnPage(page.rest) : short;
  if (!item)
    throw new UsageError({
      place,
      problem: "not a target",
      cure: "Write 123, owner/repo#123, 'group/name!123' or a URL.",
    });
  const { site, owner, name } = page ?? (await repositoryAddress(host, short?.slug ?? repo, item.sign));
  const kind = kindOf(item, site);
  if (kind && wanted !== "either" && kind !== wanted) {
    const problem = kind === "issue" ? "this is an issue" : "this is a pull request";
    throw new UsageError({
      place,
      problem,
      cure: "On this forge, write '!123' for a pull request and '#123' for an issue, in quotes for the shell.",
    });
  }
  return { address: { site, owner, name }, kind, number: item.number };
}

/** `OWNER/NAME` or a URL. With neither, the repository that this checkout was cloned from. `sign` is that of an item in it. */
export async function repositoryAddress(
  host: Host,
  repository: string | undefined,
  sign?: string,
): Promise<Address> {
  const sites = sitesOf(host.env);
  if (repository === undefined) {
    const [address] = await remoteAddresses(host);
    if (address) return address;
    throw new UsageError({
      place: host.cwd,
      problem: `no git remote here is on ${sites.map((site) => site.host).join(" or ")}`,
      cure: `Name the repository, as in owner/repo#123. ${HOW_TO_ADD_A_FORGE}`,
    });
  }
  const url = asUrl(repository);
  if (url) return addressOfUrl(url, sites);
  // A `!` points to the forge that needs one.
  const meant = sites.filter(({ numbersItemsApart }) => numbersItemsApart && sign === "!");
  const [named] = [...meant, ...sites].flatMap((site) => {
    const slug = splitSlug(repository, site);
    return slug ? [{ site, ...slug }] : [];
  });
  if (!named) {
    const isNested = splitSlug(repository, { hasSubgroups: true }) !== undefined;
    const cure = `Write OWNER/NAME.${isNested ? " For a subgroup on GitLab, set GITLAB_URL and GITLAB_TOKEN." : ""}`;
    throw new UsageError({ place: repository, problem: "not a repository", cure });
  }
  // With both forges set up, a remote of that name says which one is meant.
  const known = sites.length > 1 ? await remoteAddresses(host).catch(() => []) : [];
  return known.find((address) => slugOf(address) === slugOf(named)) ?? named;
}

export async function openRepository(host: Host, repository: string | undefined): Promise<Forge> {
  return forgeFromEnv(await repositoryAddress(host, repository), host.env);
}

/** For a command that can do without the forge. It says when it must. */
export function forgeIfAny(host: Host, address: Address): Promise<Forge | undefined> {
  return forgeFromEnv(address, host.env).catch((error) => {
    if (!(error instanceof UsageError || error instanceof ServiceError)) throw error;
    progress(
      host,
      `Going on without the forge: ${error instanceof UsageError ? `${error.place}: ${error.problem}.` : messageOf(error)}`,
    );
    return undefined;
  });
}

const slugOf = ({ owner, name }: { owner: string; name: string }) => `${owner}/${name}`.toLowerCase();

async function remoteAddresses({ cwd, env }: Host): Promise<Address[]> {
  const remotes = (await (await openCheckout(cwd))?.remotes()) ?? [];
  return remotes.flatMap((remote) => addressOfRemote(remote, sitesOf(env)) ?? []);
}

async function currentPull(host: Host, forge: Forge): Promise<number> {
  const branch = await (await openCheckout(host.cwd))?.currentBranch();
  // Strangers' forks have branches of the same name, so the head must be in one of this checkout's remotes.
  const ours = new Set([forge.repository, ...(await remoteAddresses(host))].map(slugOf));
  const pulls = (branch === undefined ? [] : await forge.pulls.listOpen()).filter(
    (pull) => pull.headBranch === branch && ours.has(pull.headRepository?.toLowerCase() ?? ""),
  );
  const [only] = pulls;
  if (only && pulls.length === 1) return only.number;
  throw new UsageError({
    place: branch ?? host.cwd,
    problem: only
      ? `it has several open pull requests (${pulls.map(({ number }) => number).join(", ")})`
      : "no open pull request comes from here",
    cure: "Name the pull request: 123, owner/repo#123 or a URL.",
  });
}
