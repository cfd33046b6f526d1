import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { UsageError } from "../domain/errors.ts";
import type { Address } from "./address.ts";
import type { Credentials } from "./github/credentials.ts";
import type { Forge } from "./port.ts";

type Env = Record<string, string | undefined>;

export async function forgeFromEnv({ site, owner, name }: Address, env: Env): Promise<Forge> {
  if (site.kind === "gitea") {
    const token = env.GITEA_TOKEN?.trim();
    if (!token) {
      throw new UsageError({
        place: "GITEA_TOKEN",
        problem: "it is not set, though GITEA_URL is",
        cure: "Make a token in Gitea under Settings > Applications, for an account with admin on the repository.",
      });
    }
    const { openGitea } = await import("./gitea/open.ts");
    return openGitea({ url: site.url, token, owner, name });
  }
  const credentials = await gitHubCredentials(site.host, env);
  const { openGitHub } = await import("./github/open.ts");
  return openGitHub({ apiUrl: site.url, credentials, owner, name });
}

async function gitHubCredentials(host: string, env: Env): Promise<Credentials> {
  const [appId, privateKey] = [env.REEVE_APP_ID?.trim(), env.REEVE_APP_PRIVATE_KEY?.trim()];
  if (appId && privateKey) return { appId, privateKey };
  if (appId || privateKey) {
    throw new UsageError({
      place: appId ? "REEVE_APP_PRIVATE_KEY" : "REEVE_APP_ID",
      problem: "it is not set",
      cure: "A GitHub App needs both REEVE_APP_ID and REEVE_APP_PRIVATE_KEY.",
    });
  }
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
