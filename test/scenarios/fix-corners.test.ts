import { afterAll, beforeAll, expect, test } from "vitest";
import { newStateKey } from "../../src/adapters/store/git-ref/key.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { triaged } from "../support/issue-answers.ts";
import { givesUp, httpError, stall, toolCalls } from "../support/scripted-model.ts";
import { aStory, POLICY, saying } from "../support/story.ts";
import { aReportedFault, WIDGET, widthOf } from "./fixes/set-up.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

const aFault = (policy = "") => aReportedFault((files) => aStory(stage, files), policy);
const looksAround = () => toolCalls(["read_file", { path: WIDGET }]);
const REFUSAL = { status: 403, message: "Resource not accessible by integration" };
const refusesPulls = async ({ isWrite, path }) => (isWrite && path.endsWith("/pulls") ? REFUSAL : undefined);
const stateOf = async (pull) => (await (await pull)?.view())?.state;

test("taking the label off does not wake the order that came before it", async () => {
  const { issue, run, model } = await aFault();
  model.fixer.always(givesUp("Too vague."));
  await issue.comment("/reeve fix", "maintainer");
  await issue.addLabel("reeve:fix");
  await run();
  await issue.removeLabel("reeve:fix");
  await run();
  expect([model.fixer.requests.length, (await issue.view()).reeveComments]).toEqual([1, saying("Too vague")]);
});

test("a pull request that is closed and reopened, as to start CI, is still revised", async () => {
  const { fix, pullFrom, run, model, repository, branch } = await aFault();
  await fix();
  const pull = await pullFrom();
  await pull.close();
  expect((await run()).stdout).toContain("fix ended");
  await pull.reopen();
  await pull.setCheck("ci", "failure");
  model.fixes({ files: widthOf(3) });
  await run();
  expect(await repository.read(branch, WIDGET)).toBe(widthOf(3)[WIDGET]);
});

test("once a limit is raised, asking again goes on with the same pull request", async () => {
  const { proposed, issue, run, model, repository, branch } = await aFault("fix: {maxRevisions: 0}");
  const pull = await proposed();
  await pull.review("request-changes", "maintainer", "Make it 3.");
  await run();
  await repository.commit("main", { [POLICY]: "issues: {onlyLabels: [question]}\n" });
  model.fixes({ files: widthOf(3) });
  await issue.comment("/reeve fix", "maintainer");
  await run();
  expect(await repository.read(branch, WIDGET)).toBe(widthOf(3)[WIDGET]);
});

test("a last revision that fails promises no further one", async () => {
  const { proposed, run, model } = await aFault("fix: {maxRevisions: 1}");
  const pull = await proposed();
  model.fixer.always(givesUp("It would not fit."));
  await pull.setCheck("ci", "failure");
  await run();
  expect((await pull.view()).reeveComments.at(-1)).toMatch(/stopped revising.*maxRevisions.*would not fit/);
});

test("a hint that is given once the pull request is open gets one revision", async () => {
  const { proposed, fix, run, model, repository, branch } = await aFault();
  await proposed();
  model.fixes({ files: widthOf(3) });
  await fix("--hint", "Three is better.");
  const { length } = model.fixer.requests;
  await run();
  expect(model.fixer.requests.at(-1).prompt).toContain("Three is better.");
  expect([await repository.read(branch, WIDGET), model.fixer.requests.length]).toEqual([
    widthOf(3)[WIDGET],
    length,
  ]);
});

test("an outage of an hour loses no order, and is said once", async () => {
  const { issue, run, model, wait, pullFrom } = await aFault();
  model.fixer.always(httpError(503));
  await issue.comment("/reeve fix", "maintainer");
  for (const minutes of [1, 1, 2, 4, 8, 16, 32]) {
    await run(3);
    wait(minutes);
  }
  model.fixes({ files: widthOf(2) });
  await run();
  expect([await stateOf(pullFrom()), (await issue.view()).reeveComments]).toEqual([
    "open",
    [...saying("has to wait"), ...saying("I have opened #")],
  ]);
});

test("a spent daily budget is said, and asking again once it is raised goes on at once", async () => {
  const { issue, run, repository, pullFrom } = await aFault("budget: {callsPerDay: 1}");
  await issue.comment("/reeve fix", "maintainer");
  await run(3);
  expect((await issue.view()).reeveComments).toEqual(saying("budget.callsPerDay"));
  await repository.commit("main", { [POLICY]: "issues: {onlyLabels: [question]}\n" });
  await issue.comment("/reeve fix", "maintainer");
  await run();
  expect(await stateOf(pullFrom())).toBe("open");
});

test.each([
  ["its own branch", (branch) => branch],
  ["its target", () => "develop"],
])("a fix ends, and says so, when %s is deleted before the pull request opens", async (_name, nameOf) => {
  const { issue, run, tap, wait, repository, branch } = await aFault("fix: {base: develop}");
  tap.before = refusesPulls;
  await issue.comment("/reeve fix", "maintainer");
  await run();
  tap.before = async () => {};
  repository.record.branches.delete(nameOf(branch));
  wait(15);
  await run();
  expect((await issue.view()).reeveComments.at(-1)).toMatch(/gave up[\s\S]*no longer exists/);
});

test("a refusal to open is said, though a refusal to push was said before", async () => {
  const { issue, run, tap, wait } = await aFault();
  tap.before = async ({ isWrite, path }) => (isWrite && !path.endsWith("/comments") ? REFUSAL : undefined);
  await issue.comment("/reeve fix", "maintainer");
  await run();
  tap.before = refusesPulls;
  wait(15);
  await run();
  expect((await issue.view()).reeveComments).toEqual([...saying("Contents"), ...saying("Pull requests")]);
});

test.each([
  ["`/reeve stop`", ({ issue }) => issue.comment("/reeve stop", "maintainer")],
  ["a pause", ({ command, repository }) => command(["pause", repository.slug])],
])("%s stops an agent that is at work", async (_name, interrupt) => {
  const story = await aFault();
  const { issue, run, model, wait, pullFrom } = story;
  model.fixer.next(async () => {
    await interrupt(story);
    wait(2);
    return looksAround();
  });
  await issue.comment("/reeve fix", "maintainer");
  await run();
  expect([model.fixer.requests.length, await pullFrom()]).toEqual([1, undefined]);
});

test.each(["fix", "run"])(
  "an agent that stands still until `reeve %s` takes over is paid no further",
  async (rival) => {
    const story = await aFault();
    const { issue, run, model, pullFrom, wait } = story;
    let calls = 0;
    model.fixer.next(async () => {
      wait(1);
      await story[rival]();
      calls = model.fixer.requests.length;
      return looksAround();
    });
    await issue.comment("/reeve fix", "maintainer");
    await run();
    expect([model.fixer.requests.length, await stateOf(pullFrom())]).toEqual([calls, "open"]);
  },
);

test("on a git ref, a second run leaves an agent that is at work alone", async () => {
  const { issue, run, env, model, pullFrom, branch } = await aFault();
  Object.assign(env, { REEVE_STORE: "git-ref", REEVE_STATE_KEY: newStateKey() });
  let calls = 0;
  model.fixer.next(async () => {
    await run();
    calls = model.fixer.requests.length;
    return toolCalls(["write_file", { path: WIDGET, text: widthOf(2)[WIDGET] }]);
  });
  await issue.comment("/reeve fix", "maintainer");
  await run();
  expect([calls, await stateOf(pullFrom()), await pullFrom(`${branch}-2`)]).toEqual([1, "open", undefined]);
});

test("calls that may have been billed count against `fix.dollars`", async () => {
  const { issue, command, repository, env, model, wait } = await aFault("fix: {dollars: 1}");
  env.REEVE_MODEL_PRICE = "0,200";
  env.REEVE_MODEL_TIMEOUT = "1";
  model.fixer.always(stall());
  await issue.comment("/reeve fix", "maintainer");
  for (let pass = 0; pass < 2; pass++) {
    await command(["run", repository.slug]);
    wait(5);
  }
  expect((await issue.view()).reeveComments).toEqual(saying("fix.dollars"));
});

test("what a broken sandbox prints is for the operator, and stays out of the comment", async () => {
  const { issue, run, env } = await aFault();
  env.REEVE_SANDBOX = "/bin/sh -c 'echo no image in /srv/private/images; exit 125' {folder}";
  env.REEVE_TEST_COMMAND = "true";
  await issue.comment("/reeve fix", "maintainer");
  expect((await run(3)).stdout).toContain("/srv/private/images");
  const { reeveComments } = await issue.view();
  expect(reeveComments).toEqual(saying("sandbox could not run"));
  expect(reeveComments[0]).not.toContain("private");
});

test("the proof names its commit, so that it claims nothing of a person's later one", async () => {
  const { fix, env, model, pullFrom } = await aFault();
  env.REEVE_SANDBOX = `/bin/sh -c 'cd "$0" && "$@"' {folder}`;
  env.REEVE_TEST_COMMAND = `! test -e test/wide.test.ts || /bin/grep -q 2 ${WIDGET}`;
  model.fixes({ files: { ...widthOf(2), "test/wide.test.ts": "check(width);\n" } });
  await fix();
  const { body, head } = await (await pullFrom()).view();
  expect(body).toMatch(new RegExp(`${head}.*fail without the fix`));
});

test.each(["comment", "label"])("triage does not close an issue whose fix is ordered by %s", async (via) => {
  const { repository, model, run } = await aStory(stage, { [POLICY]: "mode: autonomous\n", ...widthOf(1) });
  const issue = await repository.openIssue({});
  model.always(triaged({ verdict: "close", closeReason: "spam" }));
  model.fixes({ files: widthOf(2) });
  await (via === "label" ? issue.addLabel("reeve:fix") : issue.comment("/reeve fix", "maintainer"));
  await run();
  expect([await issue.view(), await stateOf(repository.pullFrom(`reeve/fix-${issue.number}`))]).toEqual([
    expect.objectContaining({ state: "open", reeveComments: saying("I have opened #") }),
    "open",
  ]);
});

test("a marker in the title or the description pays for no revision", async () => {
  const { proposed, run, model } = await aFault();
  const pull = await proposed();
  const { title, body } = await pull.view();
  const asked = model.fixer.requests.length;
  await pull.edit({ title: `[WIP] ${title}`, body: `Do not merge yet.\n\n${body}` });
  await run();
  await run();
  expect(model.fixer.requests).toHaveLength(asked);
});
