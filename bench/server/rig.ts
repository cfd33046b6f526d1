import { join } from "node:path";
import { until } from "../../test/support/gitea/until.ts";
import {
  type GitHubRepository,
  type GitHubStage,
  startGitHubStage,
} from "../../test/support/github/stage.ts";
import type { Bench, Figure } from "../figures.ts";
import { aFolder, BINARY } from "../scratch.ts";
import { SECRET } from "./load.ts";
import { type Served, start } from "./process.ts";

type Setting = { nodeFlags?: string[]; env?: Record<string, string> };

export type Rig = {
  stage: GitHubStage;
  /** The built server, as a GitHub App on SQLite, once its first sweeps have ended. It polls no more. */
  serve(repositories: GitHubRepository[], setting?: Setting): Promise<Served & { store: string }>;
  /** Has it stopped when the bench ends. */
  keep(served: Served): Served;
};

export function withServers(bench: (rig: Rig) => AsyncIterable<Figure>): Bench {
  return async function* () {
    const stage = await startGitHubStage({ as: "app" });
    const running: Served[] = [];
    const keep = (served: Served) => {
      running.push(served);
      return served;
    };
    const serve: Rig["serve"] = async (repositories, { nodeFlags = [], env } = {}) => {
      const folder = aFolder();
      const store = join(folder, "reeve.db");
      const slugs = repositories.map(({ slug }) => slug);
      const args = [...nodeFlags, BINARY, "serve", ...slugs, "--port", "0", "--interval", "86400"];
      const variables = {
        ...repositories[0]?.env(),
        ...env,
        REEVE_WEBHOOK_SECRET: SECRET,
        REEVE_STORE: store,
      };
      const served = keep(await start(args, folder, variables));
      await until("it has swept", async () => (await served.jobs("sweep")) >= slugs.length);
      return { ...served, store };
    };
    try {
      yield* bench({ stage, serve, keep });
    } finally {
      await Promise.all(running.map((served) => served.stop()));
      await stage.stop();
    }
  };
}
