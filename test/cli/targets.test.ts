import { afterAll, beforeAll, expect, test } from "vitest";
import { reeve } from "../support/cli.ts";
import { aRepository } from "../support/git.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { aStory } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

test("a pull request can be named by number, slug, URL or branch", async () => {
  const { greenPull, repository, env, tap } = await aStory(stage);
  const pull = await greenPull();
  const { root, git } = aRepository({ "README.md": "" });
  git("remote", "add", "origin", `${tap.url}/${repository.slug}.git`);
  git("switch", "--create", pull.record.headBranch);

  for (const target of [
    [],
    ["1"],
    ["#1"],
    [`${repository.slug}#1`],
    ["1", "--repo", repository.slug],
    [`${tap.url}/${repository.slug}/pull/1/files`],
  ]) {
    const result = await reeve(["explain", ...target, "--json"], { env, cwd: root });
    expect(result.json(), result.stderr).toMatchObject({ number: 1, head: (await pull.view()).head });
  }
});

test.each([
  [["explain", "12"], "no git remote here"],
  [["explain", "twelve"], "not a target"],
  [["explain", "a/b/c#1"], "not a repository"],
  [["explain", "https://elsewhere.example/a/b/pull/1"], "not a forge that Reeve is set up for"],
  [["run", "../.."], "not a repository"],
  [["run", "a/b", "--interval", "soon"], "number of seconds"],
  [["run", "a/b", "--config", "absent.yml"], "absent.yml: no such file"],
])("%j is refused before any request", async (args, message) => {
  const { command, tap } = await aStory(stage);
  expect(await command(args)).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
  expect(tap.requests).toEqual([]);
});

test("an unknown repository does not stop the others", async () => {
  const { command, greenPull, repository } = await aStory(stage);
  const pull = await greenPull();
  expect(await command(["run", "maintainer/absent", repository.slug])).toMatchObject({ code: 2 });
  expect(await pull.view()).toMatchObject({ state: "merged" });
});
