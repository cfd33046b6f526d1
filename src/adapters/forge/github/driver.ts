import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Env } from "../../../domain/env.ts";
import { UsageError } from "../../../domain/errors.ts";
import { fetchTo } from "../../network/fetch.ts";
import type { Address, Driver } from "../driver.ts";
import type { Credentials } from "./connect.ts";
import { endpointsOf } from "./endpoints.ts";

/** It always has a site: github.com, unless the operator names another. */
export const github = {
  kind: "github",
  siteIn(env) {
    const url = env.GITHUB_API_URL?.trim() || "https://api.github.com";
    return { url, host: endpointsOf(url).host, pathPrefix: "", hasApps: true };
  },
  open: async (address, env) => (await import("./open.ts")).openGitHub(await optionsOf(address, env)),
  readPull: async (address, env, ...which) =>
    (await import("./read-pull.ts")).readGitHubPull(await optionsOf(address, env), ...which),
  events: async () => (await import("./events.ts")).events,
  inspect: async (address, env) =>
    (await import("./inspect.ts")).inspectGitHub(await optionsOf(address, env)),
} satisfies Driver;

async function optionsOf({ site, owner, name }: Address, env: Env) {
  const credentials = await credentialsFor(site.host, env);
  return { apiUrl: site.url, credentials, owner, name, fetch: fetchTo(site.url, env) };
}

/** Undefined unless Reeve is set up as a GitHub App. */
export function appFromEnv(env: Env): { appId: string; privateKey: string } | undefined {
  const [appId, privateKey] = [env.REEVE_APP_ID?.trim(), env.REEVE_APP_PRIVATE_KEY?.trim()];
  if (appId && privateKey) return { appId, privateKey };
  if (appId || privateKey) {
    throw new UsageError({
      place: appId ? "REEVE_APP_PRIVATE_KEY" : "REEVE_APP_ID",
      problem: "it is not set",
      cure: "A GitHub App needs both REEVE_APP_ID and REEVE_APP_PRIVATE_KEY.",
    });
  }
  return undefined;
}

async function credentialsFor(host: string, env: Env): Promise<Credentials> {
  const app = appFromEnv(env);
  if (app) return app;
  const token = env.GITHUB_TOKEN?.trim() || env.GH_TOKEN?.trim() || (await tokenFromGh(host, env));
  if (token) return { token };
  throw new UsageError({
    place: "GITHUB_TOKEN",
    problem: `there is no token for ${host}`,
    cure: "Set GITHUB_TOKEN or run `gh auth login`. For Gitea, set GITEA_URL and GITEA_TOKEN.",
  });
}

async function tokenFromGh(host: string, env: Env): Promise<string | undefined> {
  try {
    const { stdout } = await promisify(execFile)("gh", ["auth", "token", "--hostname", host], {
      env,
      timeout: 10_000,
    });
    return stdout.trim();
  } catch {
    // Whether gh is missing or logged out, the cure is the same.
    return undefined;
  }
}
