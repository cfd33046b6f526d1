import type { Env } from "../../../domain/env.ts";
import { UsageError } from "../../../domain/errors.ts";
import { fetchTo } from "../../network/fetch.ts";
import type { Address, Driver } from "../driver.ts";

export const gitea: Driver = {
  kind: "gitea",
  siteIn(env) {
    const url = env.GITEA_URL?.trim();
    if (!url) return undefined;
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new UsageError({
        place: "GITEA_URL",
        problem: "not an http or https address",
        cure: "Give the address of Gitea's home page, such as https://gitea.example.com.",
      });
    }
    const { host, pathname } = new URL(url);
    return { url, host, pathPrefix: pathname.replace(/(\/api\/v1)?\/*$/, "") };
  },
  open: async (address, env) => (await import("./open.ts")).openGitea(optionsOf(address, env)),
  readPull: async (address, env, ...which) =>
    (await import("./read-pull.ts")).readGiteaPull(optionsOf(address, env), ...which),
  events: async () => (await import("./events.ts")).events,
  inspect: async (address, env) => (await import("./inspect.ts")).inspectGitea(optionsOf(address, env)),
};

function optionsOf({ site, owner, name }: Address, env: Env) {
  const token = env.GITEA_TOKEN?.trim();
  if (token) return { url: site.url, token, owner, name, fetch: fetchTo(site.url, env) };
  throw new UsageError({
    place: "GITEA_TOKEN",
    problem: "it is not set, though GITEA_URL is",
    cure: "Make a token in Gitea under Settings > Applications, for an account with admin on the repository.",
  });
}
