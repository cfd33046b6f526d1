import { afterAll, beforeAll, expect, test } from "vitest";
import { startGitHubStage } from "../support/github/stage.ts";
import { converses, replied, triaged } from "../support/issue-answers.ts";
import { refusal } from "../support/scripted-model.ts";
import { aStory, POLICY, saying } from "../support/story.ts";
import { aConversation, awaiting } from "./issues/conversation.ts";

// None of this depends on the forge, so it is told on the fake alone.
let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

const tell = (files) => aStory(stage, files);
const HANDED_OVER = ["completed", "needs-maintainer"];
const OUT_OF_SCOPE = triaged({ verdict: "close", closeReason: "out-of-scope", reply: "No themes." });
const labelsOf = async (issue) => (await issue.view()).labels.toSorted();

test("a draft from before the scope changed closes nothing", async () => {
  const { repository, model, run } = await tell({ [POLICY]: "mode: autonomous", "SCOPE.md": "No themes." });
  const issue = await repository.openIssue({ title: "Add themes" });
  model.next(OUT_OF_SCOPE);
  model.always(converses);
  await run(0, "--dry-run");
  await repository.commit("main", { "SCOPE.md": "Themes are welcome." });
  await run();
  expect(await issue.view()).toMatchObject({ state: "open", reeveComments: saying("Which version") });
});

test("a failed triage is handed over, whichever write is the last before a crash, until /reeve resume", async () => {
  const { repository, model, run, tap, command } = await tell();
  const issue = await repository.openIssue({});
  model.always(refusal());
  for (let pass = 0; pass < 10; pass++) {
    let writes = 0;
    tap.before = async ({ isWrite, path }) =>
      isWrite && path.includes("/labels") && ++writes > 1
        ? { status: 500, message: "Server error" }
        : undefined;
    await command(["run", repository.slug]);
  }
  expect((await issue.view()).reeveComments).toEqual(saying("leaving this to a maintainer"));
  expect(await labelsOf(issue)).toEqual(HANDED_OVER);

  tap.before = async () => {};
  model.always(converses);
  await issue.comment("/reeve resume", "maintainer");
  await run();
  expect(await issue.view()).toMatchObject({ labels: ["awaiting-response"], reeveComments: { length: 2 } });
});

test("/reeve resume answers what was handed over, and takes the label off once", async () => {
  const { issue, model, run, say } = await aConversation(tell);
  await issue.comment("Version 2. How do I set it?");
  model.next(refusal());
  await run(3);
  expect(await say("/reeve resume", "maintainer")).toEqual(awaiting(3));
  await issue.addLabel("needs-maintainer");
  await run();
  expect(await labelsOf(issue)).toContain("needs-maintainer");
});

test("an appeal is handed over", async () => {
  const { repository, model, run } = await tell({ "SCOPE.md": "No themes." });
  const issue = await repository.openIssue({ title: "Add themes" });
  model.always(OUT_OF_SCOPE);
  await run();
  await issue.comment("That is a mistake.");
  await run();
  expect([await labelsOf(issue), model.requests.length]).toEqual([HANDED_OVER, 2]);
});

test.each([true, false])("a person is on offer only if Reeve reads the answer (%s)", async (enabled) => {
  const { issue } = await aConversation(tell, `commentHandling: {enabled: ${enabled}}`);
  expect((await issue.view()).reeveComments[0].includes("talk to a person")).toBe(enabled);
});

test("retrying a refused reply leaves the labels alone", async () => {
  const { issue, tap, run, wait } = await aConversation(tell);
  tap.before = async ({ isWrite, path }) =>
    isWrite && path.endsWith("/comments") ? { status: 403, message: "Resource not accessible" } : undefined;
  await issue.comment("Version 2.");
  await run(3);
  const before = tap.writes().length;
  wait(120);
  await run(3);
  expect(
    tap
      .writes()
      .slice(before)
      .filter(({ path }) => path.includes("/labels")),
  ).toEqual([]);
});

test("a plain vulnerability report gets its pointer with no model", async () => {
  const { repository, model, env, run } = await tell();
  for (const name of Object.keys(model.env())) delete env[name];
  const issue = await repository.openIssue({ title: "SQL injection in login" });
  await run();
  expect(await issue.view()).toMatchObject({
    labels: ["needs-maintainer"],
    reeveComments: saying("report it privately"),
  });
});

test("a security pointer in mid-conversation hands it over", async () => {
  const { model, say, command } = await aConversation(tell);
  model.next(replied({ vulnerability: true }));
  expect(await say("It also leaks files.")).toMatchObject({ labels: HANDED_OVER, replies: 2 });
  expect((await command(["stats", "--json"])).json().repositories).toMatchObject([{ completionRate: 0 }]);
});

test.each([
  ["Version 2.", ["awaiting-response"]],
  ["I want to talk to a human.", HANDED_OVER],
])("a predecessor's conversation goes on after %j", async (words, labels) => {
  const { repository, model, run } = await tell();
  model.always(converses);
  await repository.createLabels(["awaiting-response"]);
  const issue = await repository.openIssue({ labels: ["awaiting-response"] });
  await issue.comment("## 実行完了\nWhich version?", "maintainer");
  await issue.comment(words);
  await run();
  expect([await labelsOf(issue), (await issue.view()).reeveComments.length]).toEqual([labels, 1]);
});
