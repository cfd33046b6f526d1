// How long Reeve takes to decide on a long conversation, and how long a creator waits for a reply.
// Decisions are warm medians of 51. The reply is one run of `reeve run --watch`, which polls every 30 s.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readSavedIssue } from "../src/adapters/forge/saved/issue.ts";
import { conversationOf, savedParticipants } from "../src/issues/conversation.ts";
import { nextStep } from "../src/issues/next.ts";
import { Policy } from "../src/policy/schema.ts";
import { spawnReeve } from "../test/support/cli.ts";
import { until } from "../test/support/gitea/until.ts";
import { startGitHubStage } from "../test/support/github/stage.ts";
import { converses } from "../test/support/issue-answers.ts";
import { aSavedIssue, NOW } from "../test/support/saved-issues.ts";
import { startScriptedModel } from "../test/support/scripted-model.ts";
import { type Figure, median } from "./figures.ts";
import { aFolder } from "./scratch.ts";

const MODEL_SECONDS = 15;
const TEXT =
  "I tried that, but the widget still overflows when the window is narrow. Here is what I see in the log.";

function warmMs(work: () => unknown): number {
  const times = Array.from({ length: 51 }, () => {
    const started = performance.now();
    work();
    return performance.now() - started;
  });
  return median(times);
}

function decision(name: string, loginOf: (index: number) => string): Figure {
  const policy = Policy.parse({ commentHandling: { maxCommentCount: 100 } });
  const file = Buffer.from(aSavedIssue(Array.from({ length: 100 }, (_, index) => [loginOf(index), TEXT])));
  const saved = readSavedIssue(file, "bench");
  const cast = () => savedParticipants(saved, "steward", policy);
  return {
    name: `Deciding on 100 comments, ${name}`,
    value: warmMs(() => nextStep(conversationOf(saved, cast(), false), policy, new Date(NOW))),
    unit: "ms",
    baseline: ["reading them from JSON", warmMs(() => readSavedIssue(file, "bench"))],
    target: ["value", "at most", 10],
  };
}

/** The worst case: the comment comes just after a poll has read the issue for the last time. */
async function reply(): Promise<Figure> {
  const [stage, model] = await Promise.all([startGitHubStage(), startScriptedModel()]);
  const repository = await stage.createRepository({ "README.md": "# Widgets\n" });
  const issue = await repository.openIssue({});
  const replies = (wanted: number) =>
    until("Reeve has replied", async () => (await issue.view()).reeveComments.length >= wanted);
  model.next(converses);
  model.always((request) => sleep(MODEL_SECONDS * 1000, converses(request)));
  const cwd = aFolder();
  const env = { ...repository.env(), ...model.env(), REEVE_STORE: join(cwd, "reeve.db") };
  const { child, ended } = spawnReeve(["run", repository.slug, "--watch"], { env, cwd });
  try {
    await replies(1);
    await sleep(1_000);
    const started = performance.now();
    await issue.comment(TEXT);
    await replies(2);
    return {
      name: "From comment to reply, just after a poll",
      value: (performance.now() - started) / 1000,
      unit: "s",
      baseline: ["the model's delay", MODEL_SECONDS],
      target: ["value", "under", 60],
    };
  } finally {
    child.kill();
    await Promise.all([ended.then(() => stage.stop()), model.stop()]);
  }
}

export async function* conversation(): AsyncIterable<Figure> {
  yield decision("taking turns", (index) => (index % 2 ? "creator" : "steward"));
  yield decision("99 unanswered", (index) => (index ? "creator" : "steward"));
  yield await reply();
}
