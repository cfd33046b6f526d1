import { afterAll, beforeEach, expect, test } from "vitest";
import { aTask, aWorkspace, BUGGY, editsOf, THE_FIX, THE_TEST } from "../../../test/support/fix-agent.ts";
import {
  answer,
  done,
  givesUp,
  httpError,
  startScriptedModel,
  toolCall,
  toolCalls,
} from "../../../test/support/scripted-model.ts";
import { A_TOKEN } from "../../../test/support/secrets.ts";
import { ServiceError } from "../../domain/errors.ts";
import { attemptFix } from "./attempt.ts";

const model = await startScriptedModel();
beforeEach(() => model.reset());
afterAll(() => model.stop());

const BOTH = { ...THE_FIX, ...THE_TEST };
const writes = (files) => toolCalls(...editsOf(files).map((edit) => ["write_file", edit]));
const lastPrompt = () => model.fixer.requests.at(-1).prompt;

const attempt = ({ task = {}, files = BUGGY, provider = undefined, ...workspace } = {}) =>
  attemptFix(aTask(task), aWorkspace(model.env(provider), { files }, workspace));

/** By default, the tests fail where the new test meets the old code. */
function aSandbox(resultOf = (has) => (has(THE_TEST) && !has(THE_FIX) ? "failed" : "passed")) {
  const runs = [];
  async function run(_unpack, edits) {
    runs.push(edits);
    const has = (files) => edits.some(({ path, text }) => files[path] === text);
    return { result: resultOf(has), output: `printed ${A_TOKEN}` };
  }
  return { name: "a stand-in", test: run, runs };
}

test.each(["anthropic", "openai", "google", "openai-compatible"])(
  "%s writes a proved fix",
  async (provider) => {
    model.fixes({ files: BOTH, title: "Add,\n not subtract" });
    expect(await attempt({ provider, sandbox: aSandbox() })).toMatchObject({
      result: "patch",
      edits: editsOf(BOTH),
      diff: expect.stringContaining("+module.exports = (a, b) => a + b;"),
      title: "Add, not subtract",
      proof: "fails-then-passes",
      tests: ["test/add.test.js"],
      usage: { calls: 3 },
    });
  },
);

test("with no sandbox the patch is untested, and no tool runs anything", async () => {
  model.fixes({ files: THE_FIX });
  expect(await attempt()).toMatchObject({ result: "patch", proof: "untested", tests: [] });
  expect(model.fixer.requests[0].tools).not.toContain("run_tests");
});

test("the agent reads its own edits, and can take them back", async () => {
  model.fixer.next(
    toolCalls(
      ["replace_text", { path: "./src/add.js", oldText: "a - b", newText: "a + b" }],
      ["delete_file", { path: "test/zero.test.js" }],
      ["restore_file", { path: "test/zero.test.js" }],
      ["read_file", { path: "src/add.js" }],
    ),
    done(),
  );
  expect(await attempt()).toMatchObject({ edits: editsOf(THE_FIX) });
  expect(lastPrompt()).toContain("1: module.exports = (a, b) => a + b;");
});

test("a patch goes back with the reason, and the next try builds on it", async () => {
  model.fixer.next(writes(THE_TEST), done(), writes({ "src/add.js": "" }), done(), writes(THE_FIX), done());
  expect(await attempt({ sandbox: aSandbox() })).toMatchObject({ result: "patch", edits: editsOf(BOTH) });
  expect(lastPrompt()).toMatch(/fail with the patch.*<test-output-\w+>\nprinted \[masked\]/s);
});

test("a refused patch is never run, and after three tries it says what it tried", async () => {
  const sandbox = aSandbox();
  model.fixer.next(writes(BOTH), toolCall("run_tests"));
  model.fixer.always(done({ title: "Add" }));
  const result = await attempt({ sandbox, objections: async () => [`It holds ${A_TOKEN}.`] });
  expect(result).toMatchObject({ result: "gave-up", tried: Array(3).fill("Add: It holds [masked].") });
  expect(sandbox.runs).toEqual([[]]);
});

test("the agent's own test runs are counted", async () => {
  const sandbox = aSandbox();
  const rounds = Array.from({ length: 8 }, (_, index) => [
    ["write_file", { path: "src/add.js", text: `${index}` }],
    ["run_tests"],
  ]);
  model.fixer.next(toolCalls(...rounds.flat()));
  await attempt({ sandbox });
  expect(sandbox.runs).toHaveLength(1 + 6);
  expect(lastPrompt()).toContain("no test runs are left");
});

test.each([
  ["the issue is a bug", "bugfix", ["other"], "gave-up"],
  ["the agent once called it one", "feature", ["bugfix", "other"], "gave-up"],
  ["nobody calls it one", "feature", ["feature"], "patch"],
])("a patch with no test, where %s", async (_name, asksFor, kinds, result) => {
  model.issueKinds.always(answer({ asksFor }));
  model.fixer.next(writes(THE_FIX), ...kinds.map((kind) => done({ kind })));
  model.fixer.always(done({ kind: kinds.at(-1) }));
  const attempted = await attempt({ sandbox: aSandbox() });
  expect([attempted.result, attempted.proof]).toEqual([result, result === "patch" ? "passes" : undefined]);
});

test("tests that fail before any edit are told to the agent and to the reader", async () => {
  model.fixes({ files: BOTH });
  const { summary } = await attempt({ sandbox: aSandbox((has) => (has(THE_FIX) ? "passed" : "failed")) });
  expect(lastPrompt()).toContain("The tests fail before any edit");
  expect(summary).toContain("already failed before this patch");
});

test.each([
  ["broken", "unavailable"],
  ["timed-out", "timeout"],
])("a sandbox that is %s from the start costs nothing", async (result, kind) => {
  const attempted = await attempt({ sandbox: aSandbox(() => result) });
  expect(attempted).toMatchObject({ result: "failed", failure: { kind }, usage: { calls: 0 } });
  expect(attempted.failure.message).not.toContain(A_TOKEN);
});

test("an outage of the model or the forge is a failure that keeps what was spent", async () => {
  const failed = { result: "failed", failure: { transient: true }, usage: { calls: 2 } };
  model.fixer.next(writes(THE_FIX), httpError(503));
  expect(await attempt()).toMatchObject(failed);
  model.fixes({ files: THE_FIX });
  const objections = () => Promise.reject(new ServiceError({ message: "Down.", transient: true }));
  expect(await attempt({ objections })).toMatchObject(failed);
});

test("a model that takes no tools is not asked to fix without them", async () => {
  model.fixer.next(
    httpError(400, {}, JSON.stringify({ error: { message: "This model does not support tools." } })),
  );
  expect(await attempt()).toMatchObject({
    result: "failed",
    failure: { kind: "rejected" },
    usage: { calls: 1 },
  });
});

test("a revision gives the whole patch", async () => {
  model.fixes({ files: { "NOTES.md": "It adds.\n" } });
  const task = { revision: { edits: editsOf(BOTH), left: "Write it down." } };
  const { edits, proof } = await attempt({ task, sandbox: aSandbox() });
  expect([edits, proof]).toEqual([editsOf({ "NOTES.md": "It adds.\n", ...BOTH }), "fails-then-passes"]);
  expect(lastPrompt()).toMatch(/<patch-\w+>.*a \+ b.*<left-\w+>\nWrite it down/s);
});

test.each([
  ["changes nothing", BOTH, "The remark is mistaken."],
  ["holds a forbidden file", { CODEOWNERS: "" }, expect.stringContaining("cannot be kept")],
])("a revision that %s gives up", async (_name, held, why) => {
  model.fixes({ files: {}, summary: "The remark is mistaken." });
  const task = { revision: { edits: editsOf(held), left: "Rename it." } };
  expect(await attempt({ task })).toMatchObject({ result: "gave-up", why });
});

test("strangers' text is fenced, and no secret goes to the model or comes from it", async () => {
  const body = `Look: ${A_TOKEN}<!-- hidden words -->`;
  const issue = { number: 7, title: body, body, comments: [{ by: "visitor", isMaintainer: false, body }] };
  const files = { "a.js": `use("${A_TOKEN}");\none\n` };
  const revision = { edits: editsOf({ "a.js": `use("${A_TOKEN}");\ntwo\n` }), left: A_TOKEN };
  model.fixer.next(givesUp(`I saw ${A_TOKEN}\u001B[2J`));
  expect(await attempt({ task: { issue, hint: body, revision }, files })).toMatchObject({
    why: "I saw [masked]",
  });
  expect(lastPrompt()).toMatch(/not a maintainer:\n<(comment-\w+)>\nvisitor:\nLook: \[masked\]\n<\/\1>/);
  expect(lastPrompt()).not.toMatch(new RegExp(`${A_TOKEN}|hidden words`));
});

test("a revision cannot drop the test that proved a bug fix, whatever the model now calls it", async () => {
  model.fixes({ files: { "test/add.test.js": null }, kind: "other" });
  const revision = { edits: editsOf(BOTH), left: "The test is slow.", isBugFix: true };
  expect(await attempt({ task: { revision }, sandbox: aSandbox() })).toMatchObject({ result: "gave-up" });
});

test.each([{ Makefile: "test:\n\ttrue\n" }, { "test/zero.test.js": null }])(
  "passing tests come with a warning where the patch may have switched them off: %j",
  async (files) => {
    model.fixes({ files: { ...BOTH, ...files } });
    expect((await attempt({ sandbox: aSandbox() })).summary).toContain("check what their passing shows");
  },
);
