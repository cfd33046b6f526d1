import type { Stage } from "../stage.ts";
import { createUser } from "./api.ts";
import { type Cast, stageRepository } from "./repository.ts";
import { type GiteaServer, startGitea } from "./server.ts";
import { watchSettling } from "./settling.ts";

/** A stage, with the server and its users for what only Gitea can act out. */
export type GiteaStage = Stage & { server: GiteaServer; cast: Cast };

export async function startGiteaStage(): Promise<GiteaStage> {
  const server = await startGitea();
  const cast = {
    maintainer: await createUser(server, "maintainer"),
    writer: await createUser(server, "writer"),
    stranger: await createUser(server, "stranger"),
    "ci-bot": await createUser(server, "ci-bot"),
    reeve: await createUser(server, "reeve-bot", [
      "write:repository",
      "write:issue",
      "read:user",
      "read:organization",
    ]),
  };
  const settling = watchSettling(server.database);
  let repositories = 0;
  return {
    kind: "gitea",
    url: server.url,
    server,
    cast,
    createRepository: (files = {}) =>
      stageRepository({ url: server.url, cast, settling }, `project-${++repositories}`, files),
    async stop() {
      settling.close();
      await server.stop();
    },
  };
}
