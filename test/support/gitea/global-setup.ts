import { equal } from "node:assert/strict";
import type { TestProject } from "vitest/node";
import type { Actor } from "../stage.ts";
import { apiAs, createUser } from "./api.ts";
import { oauthToken } from "./oauth.ts";
import { type GiteaServer, startGitea } from "./server.ts";

declare module "vitest" {
  interface ProvidedContext {
    gitea: { server: GiteaServer; oauthTokens: Record<Actor, string>; reeveAccessToken: string };
  }
}

/** Those that the docs ask for. */
const REEVE_SCOPES = ["write:repository", "write:issue", "read:user", "read:organization"];

async function createAccounts(server: GiteaServer) {
  const { token: reeveAccessToken } = await createUser(server, "reeve-bot", REEVE_SCOPES);
  const oauthTokens = { reeve: await oauthToken(server, "reeve-bot", REEVE_SCOPES) } as Record<Actor, string>;
  const beyondScopes = await apiAs(server.url, oauthTokens.reeve).request("GET", "/notifications");
  equal(beyondScopes.status, 403, "Reeve's OAuth token can do more than its scopes allow.");
  for (const login of ["maintainer", "writer", "stranger", "ci-bot"] as const) {
    await createUser(server, login);
    oauthTokens[login] = await oauthToken(server, login, ["all"]);
  }
  return { oauthTokens, reeveAccessToken };
}

/** One Gitea serves all test files at once. They share its accounts, so each names its own repositories. */
export default async function setup(project: TestProject) {
  const { server, stop } = await startGitea();
  try {
    project.provide("gitea", { server, ...(await createAccounts(server)) });
  } catch (error) {
    await stop();
    throw error;
  }
  return stop;
}
