import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { newStateKey } from "../../src/adapters/store/git-ref/key.ts";
import { STANDARD_JOB } from "../../src/domain/own-job.ts";
import { runAction } from "../../src/hosts/action/run.ts";
import { aFolder, writeFiles } from "./git.ts";
import type { GitHubStage } from "./github/stage.ts";
import type { GitHubPull } from "./github/staged-pull.ts";
import type { FileEdits } from "./stage.ts";
import { aStory } from "./story.ts";

export type Event = { name: string; payload: object };

export const opened = ({ number }: { number: number }): Event => ({
  name: "pull_request_target",
  payload: { action: "opened", pull_request: { number } },
});

/** As for a fork, it lists no pull requests. */
export const ciEnded = ({ record }: GitHubPull): Event => ({
  name: "workflow_run",
  payload: {
    action: "completed",
    workflow_run: { name: "CI", head_sha: record.head.sha, pull_requests: [] },
  },
});

export const SCHEDULED: Event = { name: "schedule", payload: { schedule: "17 * * * *" } };

export const ownWorkflow = (event: string) => ({ name: "Reeve", path: STANDARD_JOB.workflowPath, event });

/** A story in which Reeve is a job of GitHub Actions, with its state on the ref. */
export async function anActionStory(stage: GitHubStage, files?: FileEdits) {
  const story = await aStory(stage, files);
  const { REEVE_STORE: _, ...settings } = story.env;
  const env: Record<string, string> = { ...settings, REEVE_STATE_KEY: newStateKey() };

  /** What a runner sets up for one job. */
  function aJob({ name, payload }: Event, more: Record<string, string> = {}) {
    const cwd = aFolder();
    writeFiles(cwd, { "event.json": JSON.stringify(payload), output: "", summary: "" });
    const read = (file: string) => readFileSync(join(cwd, file), "utf8");
    return {
      cwd,
      env: {
        ...env,
        GITHUB_REPOSITORY: story.repository.slug,
        GITHUB_EVENT_NAME: name,
        GITHUB_EVENT_PATH: join(cwd, "event.json"),
        GITHUB_OUTPUT: join(cwd, "output"),
        GITHUB_STEP_SUMMARY: join(cwd, "summary"),
        GITHUB_JOB: "reeve",
        GITHUB_RUN_ID: "900000",
        GITHUB_WORKFLOW: "Reeve",
        GITHUB_WORKFLOW_REF: `${story.repository.slug}/${STANDARD_JOB.workflowPath}@refs/heads/main`,
        ...more,
      },
      summary: () => read("summary"),
      outputs: () =>
        Object.fromEntries([...read("output").matchAll(/^(.*?)=(.*)$/gm)].map(([, ...pair]) => pair)),
    };
  }

  async function on(event: Event, more: Record<string, string> = {}, sleep = async () => {}) {
    const job = aJob(event, more);
    const log: string[] = [];
    const output = { write: (text: string) => log.push(text) };
    const code = await runAction({
      env: job.env,
      cwd: job.cwd,
      stdin: () => Readable.from([]),
      stdout: output,
      stderr: output,
      now: () => new Date(),
      sleep,
      stopSignal: () => new AbortController().signal,
    });
    return { code, log: log.join(""), summary: job.summary(), outputs: job.outputs() };
  }

  return { ...story, env, aJob, on };
}
