import { expect, onTestFinished, test } from "vitest";
import { abilityOf } from "../../src/adapters/forge/port.ts";
import { modelsFromEnv } from "../../src/adapters/model/from-env.ts";
import { storeFromEnv } from "../../src/adapters/store/from-env.ts";
import { HANDLERS } from "../../src/app/handlers.ts";
import { loadSetup } from "../../src/app/repository-setup.ts";
import { lookAt } from "../../src/engine/handler.ts";
import { RepoContext } from "../../src/engine/repo-context.ts";
import { additionsFrom } from "../../src/policy/environment.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { aStory } from "../support/story.ts";

const OPTIONAL = [
  "reviews",
  "threads",
  "ci",
  "merges",
  "issues",
  "proposals",
  "history",
  "protection",
  "stateRef",
];

/** Takes a green pull request through the loop, on a forge that lacks those abilities. */
async function lookWithout(absent: string[]) {
  const stage = await startGitHubStage({ as: "token" });
  const { repository, env, cwd, greenPull } = await aStory(stage);
  const store = await storeFromEnv(env, cwd);
  onTestFinished(async () => void (await Promise.all([stage.stop(), store.close()])));
  const forge = await repository.forge();
  for (const name of absent) delete forge[name];
  const repo = await RepoContext.open({
    forge,
    store,
    models: modelsFromEnv(env),
    issueModel: undefined,
    mask: async (text) => text,
    now: () => new Date(),
    loadSetup,
    policyOverride: undefined,
    additions: additionsFrom({}),
    isWatching: false,
    dryRun: false,
  });
  const pull = await greenPull();
  await lookAt(HANDLERS.pull, repo, await HANDLERS.pull.candidate(repo, pull.number));
  return { repo, forge, repository, view: await pull.view() };
}

test("a forge with only the required abilities gets reviews, and no merge", async () => {
  const { repo, forge, repository, view } = await lookWithout(OPTIONAL);
  expect(view).toMatchObject({ state: "open", reeveComments: [expect.anything()] });
  const issue = await repository.openIssue();
  expect(await HANDLERS.issue.candidate(repo, issue.number)).toBeUndefined();
  expect(() => abilityOf(forge, "history")).toThrow("cannot use history on this forge");
});

test.each([
  ["all but CI and merges", "merged", OPTIONAL.filter((name) => name !== "ci" && name !== "merges")],
  ["CI", "open", ["ci"]],
  ["merges", "open", ["merges"]],
])("without %s, a green pull request is %s", async (_name, state, absent) => {
  expect((await lookWithout(absent)).view.state).toBe(state);
});
