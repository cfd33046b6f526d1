import { afterAll, beforeAll } from "vitest";
import { openSqliteStore } from "../../src/adapters/store/sqlite.ts";
import { storedUnder } from "../../src/engine/documents.ts";
import { type GitHubStage, startGitHubStage } from "./github/stage.ts";
import { byTheCode, SCOPE } from "./replay.ts";
import { aStory } from "./story.ts";

/** One fake GitHub for a test file. Each call of the result gives a new repository to replay. */
export function useReplays() {
  let stage: GitHubStage;
  beforeAll(async () => {
    stage = await startGitHubStage();
  });
  afterAll(() => stage.stop());
  return (files = {}) => aReplay(stage, files);
}

async function aReplay(stage: GitHubStage, files) {
  const story = await aStory(stage, { ...SCOPE, ...files });
  const { repository, model, command, env } = story;
  Object.assign(env, model.env("anthropic"));
  env.REEVE_MODEL_PRICES = `${env.REEVE_MODEL}=2,10`;
  model.always(byTheCode);
  let parts = 0;
  return {
    ...story,
    clock: stage.fake.world.clock,
    replay: (flags: string[] = [], host = {}) =>
      command(["replay", repository.slug, "--json", ...flags], host),
    /** A green pull request with a file of its own. */
    aPull(code = "fine", pull = {}) {
      parts++;
      const files = {
        [`src/part${parts}.ts`]: `const state = "${code}";\n`,
        [`test/${parts}.test.ts`]: "check();\n",
      };
      return story.greenPull({ files, ...pull });
    },
    async stored() {
      const store = openSqliteStore(env.REEVE_STORE);
      const documents = [];
      for await (const document of storedUnder(store, "")) documents.push(document);
      await store.close();
      return documents;
    },
  };
}

export const actionsOf = ({ items }) => items.map(({ action }) => action);
