import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { UsageError } from "../domain/errors.ts";
import type { Address } from "./address.ts";
import type { Credentials } from "./github/credentials.ts";
import type { Inspection } from "./inspection.ts";
import type { Forge } from "./port.ts";
import type { PullReading } from "./pull-reading.ts";

type Env = Record<string, string | undefined>;

export async function forgeFromEnv(address: Address, env: Env): Promise<Forge> {
  if (address.site.kind === "gitea") {
    const { openGitea } = await import("./gitea/open.ts");
    return openGitea(giteaOptions(address, env));
  }
  const { openGitHub } = await import("./github/open.ts");
  return openGitHub(await gitHubOptions(address, env));
}

/** One pull request, and the first of `policyPaths` on the default branch. On GitHub, in one request. */
export async function readPullFromEnv(
  address: Address,
  number: number,
  env: Env,
  policyPaths: string[],
): Promise<PullReading> {
  if (address.site.kind === "gitea") {
    const { readGiteaPull } = await import("./gitea/read-pull.ts");
    return readGiteaPull(giteaOptions(address, env), number, policyPaths);
  }
  const { readGitHubPull } = await import("./github/read-pull.ts");
  return readGitHubPull(await gitHubOptions(address, env), number, policyPaths);
}

export async function inspectionFromEnv(address: Address, env: Env): Promise<Inspection> {
  if (address.site.kind === "gitea") {
    return (await import("./gitea/inspect.ts")).inspectGitea(giteaOptions(address, env));
  }
  return (await import("./github/inspect.ts")).inspectGitHub(await gitHubOptions(address, env));
}

function giteaOptions({ site, owner, name }: Address, env: Env) {
  const token = env.GITEA_TOKEN?.trim();
  if (token) return { url: site.url, token, owner, name };
  throw new UsageError({
    place: "GITEA_TOKEN",
    problem: "it is not set, though GITEA_URL is",
    cure: "Make a token in Gitea under Settings > Applications, for an account with admin on the repository.",
  });
}

async function gitHubOptions({ site, owner, name }: Address, env: Env) {
  return { apiUrl: site.url, credentials: await gitHubCredentials(site.host, env), owner, name };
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

async function gitHubCredentials(host: string, env: Env): Promise<Credentials> {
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
