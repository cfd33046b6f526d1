import type { Env } from "../../../domain/env.ts";
import { UsageError } from "../../../domain/errors.ts";
import { fetchTo } from "../../network/fetch.ts";
import type { Address, Driver } from "../driver.ts";
import { endpointsOf } from "./endpoints.ts";

export const gitea: Driver = {
  kind: "gitea",
  siteIn(env) {
    const url = env.GITEA_URL?.trim();
    if (!url) return undefined;
    const { host, pathPrefix } = endpointsOf(url);
    return { url, host, pathPrefix };
  },
  open: async (address, env) => (await import("./open.ts")).openGitea(optionsOf(address, env)),
  readPull: async (address, env, ...which) =>
    (await import("./read-pull.ts")).readGiteaPull(optionsOf(address, env), ...which),
  events: async () => (await import("./events.ts")).events,
  inspect: async (address, env) => (await import("./inspect.ts")).inspectGitea(optionsOf(address, env)),
};

function optionsOf({ site, owner, name }: Address, env: Env) {
  const token = env.GITEA_TOKEN?.trim();
  if (token) return { url: site.url, token, owner, name, env, fetch: fetchTo(site.url, env) };
  throw new UsageError({
    place: "GITEA_TOKEN",
    problem: "it is not set, though GITEA_URL is",
    cure: "Make a token in Gitea under Settings > Applications, for an account with admin on the repository.",
  });
}
