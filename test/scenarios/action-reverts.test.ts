import { afterAll, beforeAll, expect, test } from "vitest";
import { anActionStory, opened } from "../support/action.ts";
import { type GitHubRepository, startGitHubStage } from "../support/github/stage.ts";
import type { GitHubPull } from "../support/github/staged-pull.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage({ as: "job" });
  stage.fake.grants.permissions.actions = "write";
});
afterAll(() => stage.stop());

test("events alone lead to a re-run, to a revert, and to the answer to a command", async () => {
  const { repository, greenPull, on } = await anActionStory(stage);
  const { world } = stage.fake;
  const { record } = repository as GitHubRepository;
  const report = (runId: number, conclusion: string) => {
    const commit = record.branches.get("develop").sha;
    const [app, workflow] = [world.app("github-actions"), { name: "CI", event: "push", runId }];
    const url = `${stage.url}/${repository.slug}/actions/runs/${runId}/job/${world.nextId()}`;
    world.addRun(record, { commit, name: "smoke", app, workflow, conclusion, url, title: "3 tests failed" });
    return { name: "workflow_run", payload: { action: "completed", workflow_run: { head_sha: commit } } };
  };
  report(1, "success");
  const pull = (await greenPull()) as GitHubPull;
  pull.addRun("smoke", "success");
  const merging = await on(opened(pull));
  expect(merging.outputs.merged, merging.log).toBe("true");

  const first = await on(report(2, "failure"));
  expect([record.runs.at(-1).status, record.pulls.length], first.log).toEqual(["queued", 1]);
  await on(report(2, "failure"));
  const issue = { number: pull.number, pull_request: {} };
  await pull.comment("/reeve revert");
  await on({ name: "issue_comment", payload: { action: "created", issue } });
  expect((await pull.view()).reeveComments.slice(1)).toEqual([
    expect.stringMatching(/\[`smoke`\]\(http.*failed again.*3 tests failed[\s\S]*#2 reverts this/),
    expect.stringContaining("#2 reverts this"),
  ]);
  expect(record.pulls.map(({ state }) => state)).toEqual(["merged", "open"]);
});
