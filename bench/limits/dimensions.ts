import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { type GitHubRepository, startGitHubStage } from "../../test/support/github/stage.ts";
import { converses } from "../../test/support/issue-answers.ts";
import {
  aSavedPull,
  chatter,
  codeLines,
  diffAdding,
  LEAK,
  longLine,
  manyFiles,
  times,
} from "../../test/support/large-inputs.ts";
import { aSavedIssue, NOW } from "../../test/support/saved-issues.ts";
import { approval, type ScriptedModel, startScriptedModel } from "../../test/support/scripted-model.ts";
import { aFile } from "../scratch.ts";
import { ensure, type Measured, measure, start } from "./measure.ts";

type Dimension = { name: string; usual: number; run(size: number): Promise<Measured> };
type Scene = { repository: GitHubRepository; model: ScriptedModel; env: Record<string, string> };

const HOLD = "Do not merge this yet.";

async function withModel<T>(act: (model: ScriptedModel) => Promise<T>): Promise<T> {
  const model = await startScriptedModel();
  return act(model).finally(() => model.stop());
}

/** A repository on the fake GitHub, in which Reeve merges what it can. */
export async function onGitHub<T>(act: (scene: Scene) => Promise<T>): Promise<T> {
  const stage = await startGitHubStage();
  // Both sizes must take the same way, and the larger is always read from the list of files.
  stage.fake.world.limits.diffFiles = 1;
  const repository = await stage.createRepository({ ".github/reeve.yml": "mode: autonomous\n" });
  return withModel((model) =>
    act({ repository, model, env: { ...repository.env(), ...model.env() } }),
  ).finally(() => stage.stop());
}

const review = (diff: string, shows = "rule:secret") =>
  withModel((model) => measure(["review", "--json", "--diff", aFile(diff)], 1, shows, { env: model.env() }));

const status = (comments: string[]) =>
  measure(["status", "--from", aFile(aSavedPull([...comments, HOLD]))], 1, HOLD);

const hunks = (count: number) =>
  `--- a/src/a.ts\n+++ b/src/a.ts\n${times(count, (n) => `@@ -${n * 9 + 1},2 +${n * 9 + 1},2 @@\n keep(${n});\n-old(${n});\n+${n === count - 1 ? LEAK : `fresh(${n});`}\n`).join("")}`;

const mails = (count: number) =>
  Object.entries(manyFiles(count))
    .map(
      ([path, content]) =>
        `From 1234567 Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Add a part\n\n${diffAdding({ [path]: content })}-- \n2.43.0\n\n`,
    )
    .join("");

const nestedFiles = (depth: number) => ({
  ".github/workflows/ci.yml": `on: push\njobs: ${"[".repeat(depth)}${"]".repeat(depth)}\n`,
  "package.json": `{"config":${"[".repeat(depth)}${"]".repeat(depth)},"scripts":{"postinstall":"node setup.js"}}\n`,
});

const pullThroughLoop = (files: Record<string, string>, comments: string[], shows: string) =>
  onGitHub(async ({ repository, env }) => {
    const pull = await repository.openPull({ files, title: "Fix the width" });
    await pull.setCheck("ci", "success");
    for (const body of comments) await pull.comment(body);
    const measured = await start(["run", repository.slug], { env }).ended;
    const { state, reeveComments } = await pull.view();
    const output = measured.output + reeveComments.join();
    ensure(measured.code === 0 && state === "open" && output.includes(shows), { ...measured, output });
    return measured;
  });

const issueThroughLoop = (count: number) =>
  onGitHub(async ({ repository, model, env }) => {
    model.always(converses);
    const issue = await repository.openIssue({});
    for (const body of chatter(count)) await issue.comment(body);
    const measured = await start(["run", repository.slug], { env }).ended;
    const { state, reeveComments } = await issue.view();
    ensure(measured.code === 0 && state === "open" && reeveComments.length === 1, measured);
    return measured;
  });

const deliveries = (bytes: number) =>
  onGitHub(async ({ repository, env }) => {
    const secret = "dummy-hook-word";
    const { child, ended } = start(["serve", "--port", "0"], {
      env: { ...env, REEVE_WEBHOOK_SECRET: secret },
    });
    let url: string | undefined;
    const lines = createInterface(child.stdout);
    while (!url) url = JSON.parse((await once(lines, "line"))[0]).url;
    const body = JSON.stringify({
      repository: { full_name: repository.slug },
      commits: times(bytes / 50, (n) => ({ message: `Change ${n}`.padEnd(35) })),
    });
    const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
    const headers = { "x-github-event": "push", "x-hub-signature-256": signature };
    let accepted = 0;
    for (let sent = 0; sent < 20; sent++)
      accepted += Number((await fetch(`${url}/webhook`, { method: "POST", headers, body })).ok);
    child.kill();
    ensure(accepted === 20, await ended);
    return ended;
  });

const modelReply = (length: number) =>
  withModel((model) => {
    model.always(approval({ summary: "It is sound. ".repeat(length / 13) }));
    const diff = aFile(diffAdding({ "docs/width.md": "The width is 2.\n" }));
    return measure(["review", "--json", "--diff", diff], 0, '"approve"', { env: model.env() });
  });

const savedIssue = (count: number) => {
  const turns = chatter(count).map((body, index) => [index % 2 ? "steward" : "creator", body]);
  const file = aFile(aSavedIssue([...turns, ["creator", "That fixed it, thanks!"]]));
  return measure(["issue", "--from", file, "--bot", "steward", "--now", NOW], 0, "Next: complete");
};

export const DIMENSIONS: Dimension[] = [
  { name: "diff: lines", usual: 20_000, run: (n) => review(diffAdding({ "src/a.ts": codeLines(n) + LEAK })) },
  { name: "diff: hunks", usual: 3_000, run: (n) => review(hunks(n)) },
  { name: "diff: files", usual: 300, run: (n) => review(diffAdding(manyFiles(n))) },
  { name: "diff: mails", usual: 300, run: (n) => review(mails(n)) },
  {
    name: "diff: bytes in a line",
    usual: 200_000,
    run: (n) => review(diffAdding({ "src/a.ts": longLine(n) })),
  },
  {
    name: "diff: nesting",
    usual: 5_000,
    run: (n) => review(diffAdding(nestedFiles(n)), "rule:install-script"),
  },
  { name: "status: comments", usual: 250, run: (n) => status(chatter(n)) },
  {
    name: "status: nesting in 50 comments",
    usual: 500,
    run: (n) => status(times(50, (i) => `${"> - ".repeat(n)}${i}`)),
  },
  { name: "issue: comments", usual: 250, run: savedIssue },
  { name: "loop: files", usual: 300, run: (n) => pullThroughLoop(manyFiles(n), [], `file${n - 1}.ts`) },
  {
    name: "loop: bytes in a line",
    usual: 200_000,
    run: (n) => pullThroughLoop({ "src/a.ts": longLine(n) }, [], "rule secret"),
  },
  {
    name: "loop: comments on a pull request",
    usual: 250,
    run: (n) => pullThroughLoop({ "docs/a.md": "Two.\n" }, [...chatter(n), "/reeve hold"], "unhold"),
  },
  { name: "loop: comments on an issue", usual: 250, run: issueThroughLoop },
  { name: "bodies: bytes in 20 deliveries", usual: 500_000, run: deliveries },
  { name: "bodies: bytes in a model's reply", usual: 200_000, run: modelReply },
];
