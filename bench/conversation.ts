// How long Reeve takes to decide on a long conversation, and how long a creator waits for a reply.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { nextStep } from "../src/conversation/next.ts";
import { readSavedIssue } from "../src/forge/saved/issue.ts";
import { Policy } from "../src/policy/schema.ts";
import { conversationOf, savedCast } from "../src/reconcile/issue/turns.ts";
import { spawnReeve } from "../test/support/cli.ts";
import { startGitHubStage } from "../test/support/github/stage.ts";
import { converses } from "../test/support/issue-answers.ts";
import { aSavedIssue, NOW } from "../test/support/saved-issues.ts";
import { startScriptedModel } from "../test/support/scripted-model.ts";

const MODEL_SECONDS = 15;
const TEXT =
  "I tried that, but the widget still overflows when the window is narrow. Here is what I see in the log.";

function decisionMs(comments: string[][]): number {
  const policy = Policy.parse({ commentHandling: { maxCommentCount: 100 } });
  const saved = readSavedIssue(Buffer.from(aSavedIssue(comments)), "bench");
  const times = Array.from({ length: 51 }, () => {
    const started = performance.now();
    nextStep(conversationOf(saved, savedCast(saved, "steward", policy), false), policy, new Date(NOW));
    return performance.now() - started;
  });
  return times.sort((one, other) => one - other)[25] ?? Number.NaN;
}

/** The worst case: the comment comes just after a poll has read the issue for the last time. */
async function replySeconds(): Promise<number> {
  const [stage, model] = await Promise.all([startGitHubStage(), startScriptedModel()]);
  const repository = await stage.createRepository({ "README.md": "# Widgets\n" });
  const issue = await repository.openIssue({});
  const replies = async (wanted: number) => {
    while ((await issue.view()).reeveComments.length < wanted) await sleep(50);
  };
  model.next(converses);
  model.always((request) => sleep(MODEL_SECONDS * 1000, converses(request)));
  const cwd = mkdtempSync(join(tmpdir(), "reeve-bench-"));
  const env = { ...repository.env(), ...model.env(), REEVE_STORE: join(cwd, "reeve.db") };
  const { child, ended } = spawnReeve(["run", repository.slug, "--watch"], { env, cwd });
  await replies(1);
  await sleep(1_000);
  const started = performance.now();
  await issue.comment(TEXT);
  await replies(2);
  const seconds = (performance.now() - started) / 1000;
  child.kill();
  await Promise.all([ended.then(() => stage.stop()), model.stop()]);
  rmSync(cwd, { recursive: true });
  return seconds;
}

const hundred = (login: (index: number) => string) =>
  Array.from({ length: 100 }, (_, index) => [login(index), TEXT]);
for (const [name, comments] of [
  ["taking turns", hundred((index) => (index % 2 ? "creator" : "steward"))],
  ["99 of them unanswered", hundred((index) => (index ? "creator" : "steward"))],
] as const) {
  const ms = decisionMs(comments);
  console.log(
    `Decision on 100 comments, ${name}: ${ms.toFixed(2)} ms, ${(ms / 10).toFixed(2)} of the 10 ms aim`,
  );
}
const seconds = await replySeconds();
console.log(
  `Comment to reply, model at ${MODEL_SECONDS} s: ${seconds.toFixed(1)} s, ${(seconds / 60).toFixed(2)} of a minute`,
);
