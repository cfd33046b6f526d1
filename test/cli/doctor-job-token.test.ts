import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { workflowText } from "../../src/app/setup/init/workflow.ts";
import { reeve } from "../support/cli.ts";
import { aFolder } from "../support/git.ts";
import { aGitHub } from "../support/github/fixture.ts";
import { startScriptedModel } from "../support/scripted-model.ts";

const WORKFLOW = workflowText({
  action: "acme/reeve@v1",
  modelKey: "KEY",
  ciWorkflows: ["CI"],
  allowsPullRequestTarget: true,
});
const APP = ["REEVE_APP_ID", "REEVE_APP_PRIVATE_KEY"];
const QUEUE = { queue: true };

async function examine({
  as = "token",
  mode = "autonomous",
  merge = {},
  workflow = WORKFLOW,
  secrets = {},
  protection = {},
  isInJob = false,
  mayList = true,
}) {
  const { repo, world } = await aGitHub({
    as,
    base: {
      "a.txt": "one\n",
      ".github/reeve.yml": JSON.stringify({ mode, merge: { branches: ["main"], ...merge } }),
      ".github/workflows/ci.yml": "name: CI\non: pull_request\n",
      ...(workflow && { ".github/workflows/reeve.yml": workflow }),
    },
  });
  repo.record.secrets = new Map(Object.entries(secrets));
  repo.record.protections.set("main", protection);
  repo.record.access.set(world.user("reeve-bot"), "admin");
  if (!mayList) world.withheld.add("secrets");
  const model = await startScriptedModel();
  onTestFinished(() => model.stop());
  const cwd = aFolder();
  const runner = isInJob ? { GITHUB_ACTIONS: "true", GITHUB_REPOSITORY: repo.slug } : {};
  const env = { ...repo.env(), ...model.env(), ...runner, REEVE_STORE: join(cwd, "reeve.db") };
  const { checks, canMerge } = (await reeve(["doctor", repo.slug, "--json"], { env, cwd })).json();
  const notes = checks.filter(({ message }) => /starts no CI|signs in with/.test(message));
  return {
    canMerge,
    said: notes.map(({ state, message, cure }) => `${state}: ${message} ${cure}`).join("\n"),
  };
}

test.each([
  ["assist mode", { mode: "assist" }],
  ["a server", { workflow: "", protection: QUEUE }],
  ["a personal token", { secrets: { repository: ["REEVE_TOKEN"] }, protection: QUEUE }],
  ["an organization's App", { secrets: { organization: APP } }],
  [
    "an environment's App",
    { secrets: { bot: APP }, workflow: WORKFLOW.replace("    runs-on", "    environment: bot\n$&") },
  ],
  [
    "a token from an earlier step",
    {
      mayList: false,
      workflow: WORKFLOW.replace("secrets.REEVE_TOKEN || github.token", "steps.app.outputs.token"),
    },
  ],
  ["upToDate off", { merge: { upToDate: false } }],
  ["authors who update their branches", { merge: { updateBranch: false } }],
  ["an App inside the job", { as: "app", isInJob: true }],
])("the job's token is no topic with %s", async (_name, setting) => {
  expect((await examine(setting)).said).toBe("");
});

const ALL_WAYS = /^warning.*REEVE_APP_ID.*REEVE_TOKEN.*upToDate: false.*break the target/;
test.each([
  ["no secret is set", {}, true, ALL_WAYS],
  [
    "the job has its own token",
    { as: "job", isInJob: true, secrets: { repository: APP } },
    true,
    /^warning: The job's own/,
  ],
  ["the secrets cannot be listed", { mayList: false }, true, /^warning: This token may not list/],
  [
    "the workflow reads no App",
    { secrets: { repository: APP }, workflow: WORKFLOW.replace(/^ +app-.*\n/gm, "") },
    true,
    /give the step `app-id`/,
  ],
  ["half an App is set", { secrets: { repository: ["REEVE_APP_ID"] } }, false, /^fault.*every run fails/],
  [
    "there is a queue",
    { protection: QUEUE, merge: { upToDate: false } },
    false,
    /^fault(?!.*upToDate).*queue of main.*REEVE_TOKEN/,
  ],
  ["there is a queue, and no list", { protection: QUEUE, mayList: false }, null, /^warning.*queue of main/],
  [
    "protection asks for the update",
    { protection: { upToDate: true }, merge: { upToDate: false } },
    true,
    /^warning(?!.*upToDate).*protection requires/,
  ],
])("doctor leads to another token if %s", async (_name, setting, canMerge, said) => {
  expect(await examine(setting)).toEqual({ canMerge, said: expect.stringMatching(said) });
});
