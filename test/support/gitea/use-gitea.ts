import { afterAll, beforeAll } from "vitest";
import { openGitea } from "../../../src/adapters/forge/gitea/open.ts";
import type { FileEdits } from "../stage.ts";
import { type Interference, startProxy } from "./proxy.ts";
import { type GiteaStage, startGiteaStage } from "./stage.ts";

/** Each call of the result gives a new repository with an open pull request. */
export function useGitea(options?: Parameters<typeof startGiteaStage>[0]) {
  let stage: GiteaStage;
  beforeAll(async () => {
    stage = await startGiteaStage(options);
  });
  afterAll(() => stage?.stop());

  return async (files: FileEdits = { "a.txt": "one\n" }, edits: FileEdits = { "a.txt": "two\n" }) => {
    const repo = await stage.createRepository(files);
    const pull = await repo.openPull({ files: edits });
    const forge = await repo.forge();
    const { owner, name } = forge.repository;
    const address = { url: stage.url, token: stage.cast.reeve.token, owner, name };
    return {
      stage,
      repo,
      pull,
      forge,
      address,
      look: () => forge.pulls.snapshot(pull.number),
      /** Calls the API below the repository, as its maintainer. */
      api: (method: string, path: string, body?: unknown) =>
        stage.cast.maintainer.call(method, `/repos/${repo.slug}${path}`, body),
      async through(interfere: Interference) {
        const { url, seen } = await startProxy(stage.url, interfere);
        return { seen, forge: await openGitea({ ...address, url }) };
      },
    };
  };
}
