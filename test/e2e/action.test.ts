import { execFile } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { workflowText } from "../../src/app/setup/init/workflow.ts";
import { STANDARD_JOB } from "../../src/domain/own-job.ts";
import { anActionStory, opened, ownWorkflow, SCHEDULED } from "../support/action.ts";
import { ROOT } from "../support/cli.ts";
import { aFolder, aRepository, writeFiles } from "../support/git.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { A_FIX } from "../support/story.ts";

const ACTION = "acme/reeve@v1";
const WORKFLOW = {
  action: ACTION,
  modelKey: "MODEL_KEY",
  ciWorkflows: ["CI"],
  allowsPullRequestTarget: true,
};

/** npm keeps the way to its registry, and gets nothing else of this environment. */
const FOR_NPM = /^(NODE_EXTRA_CA_CERTS|(HTTPS?|NO)_PROXY|npm_config_registry)$/i;
const npmEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => FOR_NPM.test(name))),
  npm_config_cache: process.env.npm_config_cache ?? join(homedir(), ".npm"),
};

async function run(program, args, cwd, env = {}) {
  const options = { cwd, env: { PATH: process.env.PATH, HOME: aFolder(), ...env } };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    const said = error.code === "ENOENT" ? "It is not on PATH." : error.stdout + error.stderr;
    throw new Error(`${program} failed. ${said}`);
  });
  return stdout;
}

let stage;
beforeAll(async () => {
  stage = await startGitHubStage({ as: "job" });
});
afterAll(() => stage.stop());

test("actionlint and zizmor pass every form of the workflow and the project's own, and zizmor the action", async () => {
  const folder = aFolder();
  const workflows = {
    "usual.yml": workflowText(WORKFLOW),
    "public.yml": workflowText({ ...WORKFLOW, allowsPullRequestTarget: false, ciWorkflows: ["C++", "a: b"] }),
    "pinned.yml": workflowText({ ...WORKFLOW, action: `acme/reeve@${"ab".repeat(20)}`, ciWorkflows: [] }),
  };
  writeFiles(folder, workflows);
  const files = [...Object.keys(workflows), join(ROOT, ".github/workflows/ci.yml")];
  expect(await run("actionlint", files, folder)).toBe("");
  const audit = ["--offline", "--strict-collection", "--format=json", ...files, join(ROOT, "action.yml")];
  expect(JSON.parse(await run("zizmor", audit, folder))).toEqual([]);
});

/** An `npm` that notes its environment and what it is to install, and then is the real one. */
function aWatchedNpm() {
  const folder = aFolder();
  writeFiles(folder, {
    npm: `#!/bin/sh\nenv >> "${folder}/seen"\ncp package.json "${folder}"\nPATH="${process.env.PATH}" exec npm "$@"\n`,
  });
  chmodSync(join(folder, "npm"), 0o755);
  return {
    PATH: folder + delimiter + process.env.PATH,
    seen: () => readFileSync(join(folder, "seen"), "utf8"),
    manifest: () => readFileSync(join(folder, "package.json"), "utf8"),
  };
}

async function underAct(workflow, source) {
  const story = await anActionStory(stage);
  const { repository, env, aJob } = story;
  const npm = aWatchedNpm();
  const workspace = aRepository({ [STANDARD_JOB.workflowPath]: workflowText(workflow) });
  const secrets = {
    GITHUB_TOKEN: env.GITHUB_TOKEN,
    REEVE_STATE_KEY: env.REEVE_STATE_KEY,
    MODEL_KEY: "dummy-of-the-model",
  };
  const pairs = (flag, values) => Object.entries(values).flatMap((pair) => [flag, pair.join("=")]);
  const act = (event) =>
    run(
      "act",
      [
        [event.name, "--eventpath", aJob(event).env.GITHUB_EVENT_PATH],
        ["--platform", "ubuntu-latest=-self-hosted", "--local-repository", `${ACTION}=${source}`],
        ["--action-offline-mode", "--no-cache-server", "--container-daemon-socket", "-"],
        ["--github-instance", new URL(stage.url).host],
        ["--artifact-server-addr", "127.0.0.1", "--cache-server-addr", "127.0.0.1"],
        pairs("--secret", secrets),
        pairs("--var", { REEVE_MODEL: env.REEVE_MODEL, REEVE_MODEL_BASE_URL: env.REEVE_MODEL_BASE_URL }),
        pairs("--var", { REEVE_MODEL_EFFORT: "low" }),
        pairs("--env", {
          GITHUB_REPOSITORY: repository.slug,
          GITHUB_API_URL: env.GITHUB_API_URL,
          REEVE_TRUST_KEY: "dummy-of-the-job's-env",
          AWS_SECRET_ACCESS_KEY: "dummy-of-a-login-action",
        }),
      ].flat(),
      workspace.root,
      { ...npmEnv, PATH: npm.PATH, ACT_DISABLE_VERSION_CHECK: "1" },
    );
  return { ...story, act, npm };
}

test("act installs the action and runs the workflow, from opened to merged", {
  timeout: 600_000,
}, async () => {
  const source = aFolder();
  // A clone holds what is committed, which is what a runner gets.
  await run("git", ["clone", "--quiet", ROOT, "."], source);
  const { repository, env, model, act, npm } = await underAct(WORKFLOW, source);
  const pull = await repository.openPull({ files: A_FIX });
  pull.addRun("reeve", null, ownWorkflow("pull_request_target"));
  // Each run of act installs afresh, so CI ends in time for the first.
  pull.addRun("test", "success");
  const log = await act(opened(pull));
  for (const output of ["decision=approve", "merged=true"]) expect(log).toContain(output);
  expect(await pull.view()).toMatchObject({ state: "merged", reeveComments: [expect.any(String)] });
  expect(model.requests[0].body).toContain('effort":"low"');
  expect(npm.seen()).toContain("PATH=");
  expect(npm.manifest()).toMatch(/"zod"/);
  expect(npm.manifest()).not.toMatch(/openapi|tsdown|aws-sdk|libsql/);
  for (const secret of ["dummy", env.REEVE_STATE_KEY]) expect(npm.seen()).not.toContain(secret);
});

test("a private repository is billed for one scheduled run an hour", async () => {
  const workflow = { ...WORKFLOW, allowsPullRequestTarget: false };
  const idle = aRepository({
    "action.yml": "runs: { using: composite, steps: [{ run: ':', shell: bash }] }",
  });
  const { act } = await underAct(workflow, idle.root);
  const started = [];
  for (const isPrivate of [true, false]) {
    for (const { cron } of parse(workflowText(workflow)).on.schedule) {
      const payload = { schedule: cron, repository: { private: isPrivate } };
      started.push((await act({ name: "schedule", payload })).includes("Look after"));
    }
  }
  expect(started).toEqual([true, false, true, true]);
});

test("two runs that race on the ref lose nothing", async () => {
  const { repository, aJob, on, tap, model } = await anActionStory(stage);
  const pulls = [
    await repository.openPull({ files: A_FIX }),
    await repository.openPull({ files: { "b.md": "b\n" } }),
  ];
  await on({ name: "issues", payload: { issue: { number: (await repository.openIssue()).number } } });
  const asked = model.requests.length;

  // Neither run may move the ref until both have tried to, from the same commit.
  let arrivals = 0;
  let release: () => void;
  const bothReady = new Promise<void>((resolve) => {
    release = resolve;
  });
  tap.before = async ({ body }) => {
    if (!body.includes("updateRefs")) return;
    if (++arrivals === 2) release();
    await bothReady;
  };
  const jobs = pulls.map((pull) => aJob(opened(pull)));
  await Promise.all(
    jobs.map(({ env }) => run(process.execPath, ["--import", "tsx", "src/hosts/action/main.ts"], ROOT, env)),
  );
  const swaps = tap.requests.filter(({ body }) => body.includes("updateRefs"));
  const starts = swaps.map(({ body }) => /"before\w*":"(\w+)"/.exec(body)?.[1] ?? body);
  expect(new Set(starts).size).toBeLessThan(starts.length);

  const reviews = model.requests.length;
  expect(reviews).toBeGreaterThan(asked);
  for (const pull of pulls) await pull.setCheck("ci", "success");
  expect(await on(SCHEDULED)).toMatchObject({ code: 0 });
  expect(model.requests).toHaveLength(reviews);
  for (const pull of pulls) {
    expect(await pull.view()).toMatchObject({ state: "merged", reeveComments: [expect.any(String)] });
  }
});
