import { onTestFinished } from "vitest";
import { openGitHub } from "../../../src/adapters/forge/github/open.ts";
import type { Edits } from "./git.ts";
import { startGitHubStage } from "./stage.ts";

/** A stage for the running test alone, with one repository, one open pull request and the adapter. */
export async function aGitHub({
  base = { "a.txt": "one\n" },
  files = { "a.txt": "two\n" },
  ...options
}: Parameters<typeof startGitHubStage>[0] & { base?: Edits; files?: Edits } = {}) {
  const stage = await startGitHubStage(options);
  onTestFinished(() => stage.stop());
  const { fake } = stage;
  const repo = await stage.createRepository(base);
  const pr = await repo.openPull({ files });
  const forge = await repo.forge();
  const snapshot = () => forge.pulls.snapshot(pr.number);
  return {
    stage,
    fake,
    world: fake.world,
    repo,
    pr,
    forge,
    snapshot,
    change: async () => forge.pulls.change((await snapshot()).pull),
    /** The operations that `act` asks for. */
    async requestsOf(act: () => Promise<unknown>) {
      const before = fake.requests.length;
      await act();
      return fake.requests.slice(before).map(({ operation }) => operation);
    },
    /** Opens the adapter again, in process, with something changed. */
    open: (changes: Partial<Parameters<typeof openGitHub>[0]> = {}) =>
      openGitHub({
        apiUrl: repo.env().GITHUB_API_URL ?? "",
        credentials: { token: repo.env().GITHUB_TOKEN ?? "" },
        owner: repo.record.owner.login,
        name: repo.record.name,
        fetch: fake.fetch,
        ...changes,
      }),
  };
}
