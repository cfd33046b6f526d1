import { onTestFinished } from "vitest";
import type { Edits } from "../github/git.ts";
import { startGitLabStage } from "./stage.ts";

/** A stage for the running test alone, with one project and one open merge request. */
export async function aGitLabProject({
  base = { "a.txt": "one\n" },
  files = { "a.txt": "two\n" },
  ...options
}: Parameters<typeof startGitLabStage>[0] & { base?: Edits; files?: Edits } = {}) {
  const stage = await startGitLabStage(options);
  onTestFinished(() => stage.stop());
  const { fake } = stage;
  const repo = await stage.createRepository(base);
  const pr = await repo.openPull({ files });
  return { stage, fake, world: fake.world, repo, pr };
}

/** The same, with the adapter. */
export async function aGitLab(options: Parameters<typeof aGitLabProject>[0] = {}) {
  const staged = await aGitLabProject(options);
  const { fake, repo, pr } = staged;
  const forge = await repo.forge();
  const snapshot = () => forge.pulls.snapshot(pr.number);
  return {
    ...staged,
    forge,
    snapshot,
    change: async () => forge.pulls.change((await snapshot()).pull),
    /** The operations that `act` asks for. */
    async requestsOf(act: () => Promise<unknown>) {
      const before = fake.requests.length;
      await act();
      return fake.requests.slice(before).map(({ operation }) => operation);
    },
  };
}
