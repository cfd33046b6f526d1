import { randomUUID } from "node:crypto";
import { inject } from "vitest";
import type { Stage } from "../stage.ts";
import { apiAs } from "./api.ts";
import { type Cast, stageRepository } from "./repository.ts";
import type { GiteaServer } from "./server.ts";
import { watchSettling } from "./settling.ts";

/** A stage, with the server and its users for what only Gitea can act out. */
export type GiteaStage = Stage & { server: GiteaServer; cast: Cast };

/** On the shared Gitea. Reeve has the cheaper OAuth token, unless a test wants the kind that users give it. */
export async function startGiteaStage({ onAccessToken = false } = {}): Promise<GiteaStage> {
  const { server, oauthTokens, reeveAccessToken } = inject("gitea");
  const tokens = { ...oauthTokens, ...(onAccessToken && { reeve: reeveAccessToken }) };
  const cast = Object.fromEntries(
    Object.entries(tokens).map(([actor, token]) => [actor, apiAs(server.url, token)]),
  ) as Cast;
  const settling = watchSettling(server.database);
  return {
    kind: "gitea",
    url: server.url,
    server,
    cast,
    createRepository: (files = {}) =>
      stageRepository({ url: server.url, cast, settling }, `project-${randomUUID().slice(0, 8)}`, files),
    stop: async () => settling.close(),
  };
}
