import { spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { anActionStory, SCHEDULED } from "../support/action.ts";
import { ROOT } from "../support/cli.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { objection } from "../support/scripted-model.ts";
import { saying } from "../support/story.ts";

const BINARY = "dist/reeve.js";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

test.each([
  ["run", (slug) => [BINARY, "run", slug], 3],
  ["run --watch", (slug) => [BINARY, "run", slug, "--watch"], null],
  ["the Action", () => ["--import", "tsx", "src/hosts/action/main.ts"], 3],
])(
  "in a process of its own, %s publishes an objection that it cannot save",
  async (_name, commandOf, exitCode) => {
    const { greenPull, repository, aJob, on, model, tap } = await anActionStory(stage);
    await on(SCHEDULED);
    const pull = await greenPull();
    model.next(objection());
    tap.before = async ({ path }) =>
      path.endsWith("/git/trees") ? { status: 403, message: "Out of order" } : undefined;

    const { env } = aJob(SCHEDULED, { HOME: "/nonexistent" });
    const child = spawn(process.execPath, commandOf(repository.slug), { cwd: ROOT, env });
    onTestFinished(() => void child.kill("SIGKILL"));
    // A watcher never ends, so it dies as soon as it tells of the failure.
    for (const output of [child.stdout, child.stderr])
      output.on("data", (text) => exitCode === null && /Out of order/.test(text) && child.kill("SIGKILL"));
    expect((await once(child, "close"))[0]).toBe(exitCode);
    expect(await pull.view()).toMatchObject({
      verdict: { state: "failure" },
      reeveComments: [expect.any(String)],
    });

    tap.before = async () => undefined;
    await on(SCHEDULED);
    expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("record is lost") });
  },
);
