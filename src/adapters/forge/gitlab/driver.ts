import type { Env } from "../../../domain/env.ts";
import { UsageError } from "../../../domain/errors.ts";
import { fetchTo } from "../../network/fetch.ts";
import type { Address, Driver } from "../driver.ts";
import { endpointsOf } from "./endpoints.ts";

export const gitlab: Driver = {
  kind: "gitlab",
  siteIn(env) {
    const named = env.GITLAB_URL?.trim();
    if (!named && !env.GITLAB_TOKEN?.trim()) return undefined;
    const url = named || "https://gitlab.com";
    const { host, pathPrefix } = endpointsOf(url);
    return { url, host, pathPrefix, hasSubgroups: true, numbersItemsApart: true, isImplied: !named };
  },
  open: async (address, env) => (await import("./open.ts")).openGitLab(optionsOf(address, env)),
  readPull: async (address, env, ...which) =>
    (await import("./read-pull.ts")).readGitLabPull(optionsOf(address, env), ...which),
  events: async () => (await import("./events.ts")).events,
  inspect: async (address, env) => (await import("./inspect.ts")).inspectGitLab(optionsOf(address, env)),
};

function optionsOf({ site, owner, name }: Address, env: Env) {
  const token = env.GITLAB_TOKEN?.trim();
  const isOfJob = token !== undefined && (token.startsWith("glcbt-") || token === env.CI_JOB_TOKEN);
  if (token && !isOfJob) return { url: site.url, token, owner, name, env, fetch: fetchTo(site.url, env) };
  throw new UsageError({
    place: "GITLAB_TOKEN",
    problem: token
      ? "it is a CI job's own token, which cannot comment or merge"
      : "it is not set, though GITLAB_URL is",
    cure: "Make an access token with the scope api, for an account that is a Maintainer of the project.",
  });
}
