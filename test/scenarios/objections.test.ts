import { afterAll, beforeAll, expect, test } from "vitest";
import { startGitHubStage } from "../support/github/stage.ts";
import { httpError, rawText, replies, startScriptedModel, understands } from "../support/scripted-model.ts";
import { A_TOKEN } from "../support/secrets.ts";
import { aStory, POLICY, saying } from "../support/story.ts";

const LEGAL = "Legal has to see this.";
const CONVINCED = "You've convinced me.";
const FRIDAY = "Bitte erst am Freitag übernehmen.";
const DROPS = "The last row gets lost.";
const MEANINGS = { [LEGAL]: "wait", [FRIDAY]: "wait", [DROPS]: "change", [CONVINCED]: "withdraws" } as const;
const LINE = { path: "src/widget.ts", line: 1 };

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

async function tell(files?) {
  const story = await aStory(stage, files);
  story.model.comments.always(understands(MEANINGS));
  return story;
}

test("an objection in prose holds until its writer withdraws it, and each text is read once", async () => {
  const { greenPull, run, model } = await tell();
  const pull = await greenPull();
  await pull.comment(LEGAL);
  await pull.comment(CONVINCED, "writer");
  await run();
  await run();
  expect(await pull.view()).toMatchObject({
    state: "open",
    reeveComments: [expect.stringMatching(/maintainer seems to .*say that it is settled.*reeve approve/)],
  });
  await pull.comment(CONVINCED);
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
  const shown = model.comments.requests.map(({ prompt }) =>
    [LEGAL, CONVINCED].filter((it) => prompt.includes(it)),
  );
  expect(shown).toEqual([[LEGAL], [CONVINCED], [CONVINCED]]);
});

test("thanks that name a crash hold nothing, and go to the model masked", async () => {
  const { greenPull, run, model } = await tell();
  const pull = await greenPull();
  await pull.comment(`Thanks, I was hitting this crash too, with ${A_TOKEN}`);
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
  expect(model.comments.requests.map(({ prompt }) => prompt)).toEqual(saying("with [masked]"));
});

test("strangers, commands and a plain title cost no call", async () => {
  const { greenPull, run, model } = await tell();
  const pull = await greenPull();
  await pull.comment(LEGAL, "stranger");
  await pull.comment("/reeve explain");
  await pull.comment("LGTM");
  await run();
  expect([(await pull.view()).state, model.comments.requests]).toEqual(["merged", []]);
});

test("nothing is read while something else holds it, and an edit is a new text", async () => {
  const { greenPull, run, model } = await tell();
  const pull = await greenPull();
  await pull.setCheck("ci", "failure");
  const id = await pull.comment(LEGAL);
  await run();
  expect(model.comments.requests).toEqual([]);
  await pull.setCheck("ci", "success");
  await run();
  expect(await pull.view()).toMatchObject({ state: "open" });
  await pull.editComment(id, "Legal has seen it.");
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test.each([
  ["description", { body: `Widens the box. ${FRIDAY}` }],
  ["title", { title: `Fix the width (${FRIDAY})` }],
])("the author's wish to wait holds in the %s, until it is edited out", async (_place, words) => {
  const { greenPull, run } = await tell();
  const pull = await greenPull(words);
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("edit the title") });
  await pull.edit({ title: "Fix the width", body: "Widens the box." });
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test("in assist mode, an objection in prose withholds the recommendation", async () => {
  const { greenPull, run } = await tell({});
  const pull = await greenPull({ base: "main" });
  await pull.review("approve", "maintainer", LEGAL);
  await run();
  expect(await pull.view()).toMatchObject({ reeveComments: saying("Before Reeve recommends merging") });
});

test("while the model is down what is unread holds, and is tried again after a pause", async () => {
  const { greenPull, run, model, wait } = await tell();
  const pull = await greenPull();
  await pull.comment("Nice work.");
  model.comments.always(httpError(401));
  await run(3);
  await run();
  expect(await pull.view()).toMatchObject({
    state: "open",
    reeveComments: [expect.stringMatching(/not read what maintainer wrote.*try again.*reeve approve/)],
  });
  expect(model.comments.requests).toHaveLength(1);
  model.comments.always(understands());
  wait(11);
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test("an answer that skips a text is no reading, and is not paid for without end", async () => {
  const { greenPull, run, model, wait } = await tell();
  const pull = await greenPull();
  await pull.comment("Nice work.");
  model.comments.always(rawText('{"readings": []}'));
  for (const code of [3, 3, 3, 0]) await run(code).then(() => wait(60));
  // Three attempts, each with its repair.
  expect([(await pull.view()).state, model.comments.requests.length]).toEqual(["open", 6]);
  await pull.comment("/reeve review");
  model.comments.always(understands());
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test("a spent budget holds it until the next day", async () => {
  const { greenPull, run, wait } = await tell({ [POLICY]: "mode: autonomous\nbudget:\n  callsPerDay: 1\n" });
  const pull = await greenPull();
  await pull.comment("Nice work.");
  await run(3);
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("callsPerDay") });
  wait(24 * 60);
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test.each([
  ["inferred", understands(MEANINGS), 0],
  ["could not read", httpError(401), 3],
])("/reeve approve lifts a hold that the model %s", async (_name, script, code) => {
  const { greenPull, run, model } = await tell();
  const pull = await greenPull();
  model.comments.always(script);
  await pull.comment(FRIDAY, "writer");
  await run(code);
  expect(await pull.view()).toMatchObject({ state: "open" });
  await pull.comment("/reeve approve");
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test("with no model, what is said after /reeve approve or beside it holds", async () => {
  const { greenPull, run, env, model } = await tell();
  for (const name of Object.keys(model.env())) delete env[name];
  const pull = await greenPull();
  await run();
  await pull.comment("/reeve approve");
  await pull.comment(LEGAL, "writer");
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("No model is set up") });
  await pull.comment(`/reeve approve\n\n${FRIDAY}`);
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("with no other words") });
  await pull.comment(`/reeve approve ${(await pull.view()).head.slice(0, 9)}`);
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test("the issue model reads comments, if there is one", async ({ onTestFinished }) => {
  const { greenPull, run, env, model } = await tell();
  const small = await startScriptedModel();
  onTestFinished(small.stop);
  for (const [name, value] of Object.entries(small.env()))
    env[name.replace("REEVE_", "REEVE_ISSUE_")] = value;
  const pull = await greenPull();
  await pull.comment("Nice work.");
  await run();
  expect([model.comments.requests.length, small.comments.requests.length]).toEqual([0, 1]);
});

test("in a merge queue, a harmless comment leaves it there and an objection takes it out", async () => {
  const { greenPull, run, repository, tap } = await tell();
  await repository.protect("develop", { queue: true, checks: ["Agent Review Verdict"] });
  const pull = await greenPull();
  await run();
  await pull.comment("Nice work.");
  await run();
  expect(tap.writes().filter(({ body }) => body.includes("dequeuePullRequest"))).toEqual([]);
  expect(await pull.view()).toMatchObject({ isQueued: true });
  await pull.comment(LEGAL);
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", isQueued: false });
});

test("a label of the policy's holds, and its exception does not", async () => {
  const { greenPull, run } = await tell({
    [POLICY]: 'mode: autonomous\nmerge:\n  holdLabels: [bugfix, "size/XS", "!bugfix"]\n',
  });
  const pull = await greenPull();
  await run();
  const { state, reeveComments } = await pull.view();
  expect([state, reeveComments[0].match(/^- .*Take the label off/gm)]).toEqual(["open", saying("XS")]);
});

test.each([
  [LEGAL, "open"],
  ["Do not merge.\n\nLegal has to see this.", "open"],
  [DROPS, "merged"],
])("after its review is dismissed, as a push does to an approval, %j leaves it %s", async (words, state) => {
  const { greenPull, run } = await tell();
  const pull = await greenPull();
  await pull.review("approve", "maintainer", words);
  pull.record.reviews[0].state = "DISMISSED";
  await run();
  expect(await pull.view()).toMatchObject({ state });
  if (state === "open") await pull.comment("/reeve approve", "reeve").then(() => run());
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test.each([
  [LEGAL, "open"],
  [DROPS, "merged"],
])("in a question to Reeve, %j leaves it %s", async (words, state) => {
  const { greenPull, run, model } = await tell();
  const pull = await greenPull();
  await pull.setCheck("ci", "pending");
  await run();
  model.questions.always(replies("MIT."));
  await pull.setCheck("ci", "success");
  await pull.comment(`/reeve ask ${words} Which licence is it?`);
  await run();
  expect(await pull.view()).toMatchObject({ state });
});

test("a workflow's /reeve hold holds, until it gives /reeve unhold", async () => {
  const { greenPull, run } = await tell();
  const pull = await greenPull();
  await pull.comment("/reeve hold", "github-actions[bot]");
  await run();
  expect(await pull.view()).toMatchObject({ state: "open" });
  await pull.comment("/reeve unhold", "github-actions[bot]");
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test("an objection in a thread that is resolved already holds", async () => {
  const { greenPull, run } = await tell();
  const pull = await greenPull();
  await (await pull.startThread({ ...LINE, body: "Why two?" })).resolve();
  const { comments } = pull.record.threads[0];
  comments.push({ ...comments[0], id: comments[0].id + 1_000, body: DROPS });
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("maintainer seems to") });
  await pull.review("approve", "maintainer", "");
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test.each([
  ["stranger", false, "open"],
  ["stranger", true, "merged"],
  ["writer", false, "merged"],
])("%s resolves a bot's finding, outdated: %s, and their pull request is %s", async (by, outdated, state) => {
  const { greenPull, run } = await tell();
  const pull = await greenPull({ by });
  await pull.startThread({ ...LINE, body: DROPS, by: "scanner[bot]" });
  if (outdated) await pull.push({ [LINE.path]: "export const width = 3;\n" });
  await pull.setCheck("ci", "success");
  Object.assign(pull.record.threads[0], { resolved: true, resolvedBy: pull.record.author });
  await run();
  await pull.comment("/reeve review");
  await run();
  expect(await pull.view()).toMatchObject({ state });
});

test.each([
  ["opens an HTML comment", `\`\`\`html\n<!-- old\n\`\`\`\n\n${DROPS}`],
  ["is another tool's signature", `\`\`\`\nDangerID: all\n\`\`\`\n\n${DROPS}`],
])("code that a bot quotes hides no finding when it %s", async (_name, body) => {
  const { greenPull, run } = await tell();
  const pull = await greenPull();
  await pull.comment(body, "github-actions[bot]");
  await run();
  expect(await pull.view()).toMatchObject({ state: "open" });
});

test.each([
  ["its writer's approval, which it is sent with", (pull) => pull.review("approve", "writer", "")],
  [
    "someone's /reeve approve",
    (pull) => pull.comment("/reeve approve").then(() => pull.review("comment", "writer", "")),
  ],
])("a comment that was still a draft is not lifted by %s", async (_name, lift) => {
  const { greenPull, run } = await tell();
  const pull = await greenPull({ by: "maintainer" });
  await (await pull.startThread({ ...LINE, body: LEGAL, by: "writer" })).resolve();
  await lift(pull);
  pull.record.threads[0].comments[0].submittedAt = pull.record.reviews.at(-1).submittedAt;
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("writer seems to") });
});
