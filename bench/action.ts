// The requests of an idle run of the Action, and of one that reviews and merges a pull request, with every label still to create.
// Its state is on the git ref, and the pull request is up to date. An App's two requests to sign in spend no
// quota of the installation, and are not counted.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { newStateKey } from "../src/adapters/store/git-ref/key.ts";
import { startGitHubStage } from "../test/support/github/stage.ts";
import { startScriptedModel } from "../test/support/scripted-model.ts";
import type { Figure } from "./figures.ts";
import { aFix, GUIDED } from "./items.ts";
import { aFile, aFolder } from "./scratch.ts";

async function* requestsAs(as: "job" | "app", name: string): AsyncIterable<Figure> {
  const [stage, model] = await Promise.all([startGitHubStage({ as }), startScriptedModel()]);
  const repository = await stage.createRepository(GUIDED);
  const settings = { ...repository.env(), ...model.env(), REEVE_STATE_KEY: newStateKey() };
  const on = (event: string, payload: object) =>
    promisify(execFile)(process.execPath, ["--import", "tsx", "src/hosts/action/main.ts"], {
      env: {
        ...settings,
        HOME: aFolder(),
        GITHUB_REPOSITORY: repository.slug,
        GITHUB_EVENT_NAME: event,
        GITHUB_EVENT_PATH: aFile(JSON.stringify(payload)),
        GITHUB_OUTPUT: aFile(""),
        GITHUB_STEP_SUMMARY: aFile(""),
      },
    });
  async function sentOn(event: string, payload: object) {
    const before = stage.fake.requests.length;
    await on(event, payload);
    // An App's signing in spends none of the installation's quota.
    return stage.fake.requests.slice(before).filter(({ operation }) => !operation.startsWith("apps/"));
  }
  try {
    // This leaves state on the ref, which costs more to read than none.
    await on("schedule", {});
    if (as === "job")
      yield { name: "Requests of an idle scheduled run", value: (await sentOn("schedule", {})).length };
    const pull = await aFix(repository, "widget");
    await pull.setCheck("ci", "success");
    const opened = { action: "opened", pull_request: { number: pull.number } };
    const sent = await sentOn("pull_request_target", opened);
    if ((await pull.view()).state !== "merged") throw new Error("The pull request was not merged.");
    yield {
      name: `Requests to review and merge a pull request, ${name}`,
      value: sent.length,
      baseline: ["writes", sent.filter(({ isWrite }) => isWrite).length],
      target: ["value", "at most", 50],
    };
  } finally {
    await Promise.all([stage.stop(), model.stop()]);
  }
}

export async function* action(): AsyncIterable<Figure> {
  yield* requestsAs("job", "on the job's token");
  yield* requestsAs("app", "as an App");
}
