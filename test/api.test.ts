import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import * as api from "repo-reeve";
import { expect, onTestFinished, test } from "vitest";
import { ROOT, reeve } from "./support/cli.ts";
import { aFolder, writeFiles } from "./support/git.ts";
import { httpError, startScriptedModel } from "./support/scripted-model.ts";

const DIFF = "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+two\n";
const EXAMPLES = Array.from(
  readFileSync(join(ROOT, "docs/agents.md"), "utf8").matchAll(/```js\n(.*?)```/gs),
  ([, code]) => code,
);
const MERGED = { number: 1, at: "2026-03-02T10:00:00Z", result: "merged", lines: 80 };

/** A project that has the built package installed. */
function aConsumer(files) {
  const cwd = aFolder();
  writeFiles(cwd, files);
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/repo-reeve"));
  const node = (args, env = {}) =>
    promisify(execFile)(process.execPath, args, { cwd, env: { HOME: cwd, ...env } });
  return { cwd, node };
}

async function aModel() {
  const model = await startScriptedModel();
  onTestFinished(() => model.stop());
  return model;
}

test("it exports four things, and importing it does nothing", async () => {
  expect(Object.keys(api).sort()).toEqual(["UsageError", "readiness", "review", "trust"]);
  const { cwd, node } = aConsumer({ "main.mjs": 'import "repo-reeve";' });
  expect(await node(["main.mjs", "--help"])).toEqual({ stdout: "", stderr: "" });
  expect(readdirSync(cwd).sort()).toEqual(["main.mjs", "node_modules"]);
});

test.each(EXAMPLES.map((code, index) => [index + 1, code]))("documented example %i runs", async (_, code) => {
  const { node } = aConsumer({ "main.mjs": code, "change.diff": DIFF });
  const { stdout } = await node(["main.mjs"], (await aModel()).env());
  expect(stdout.trim()).toBe(/; \/\/ (.+)/.exec(code)?.[1] ?? "approve 0");
});

test("the declarations stand alone, and catch a wrong call", async () => {
  const { node } = aConsumer({
    "main.mts": `import { type Review, review, trust } from "repo-reeve";
      export const result: Review = await review("");
      trust([{ number: 1, at: new Date(), result: "landed", lines: 1 }]);`,
  });
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--lib", "es2022"];
  const { stdout } = await node([join(ROOT, "node_modules/typescript/bin/tsc"), ...flags, "main.mts"]).catch(
    (error) => error,
  );
  expect(stdout.trim().split("\n")).toEqual([expect.stringMatching(/^main\.mts\(3,.*"landed"/)]);
});

test("results are what the commands print", async () => {
  const printed = async (args, stdin) =>
    (await reeve([...args, "-", "--json"], { cwd: aFolder(), stdin })).json();
  const patch = readFileSync(join(ROOT, "examples/retry-uploads.patch"));
  expect(await api.review(patch)).toEqual(await printed(["review", "--diff"], patch));
  const pull = JSON.stringify({ number: 7, isDraft: true, mergeable: "CONFLICTING" });
  expect(await api.readiness(pull)).toEqual(await printed(["status", "--from"], pull));
});

test("a model that fails approves nothing", async () => {
  const model = await aModel();
  model.always(httpError(401));
  expect(await api.review(DIFF, { env: model.env() })).toMatchObject({
    decision: "needs-human",
    complete: false,
    failure: { message: expect.any(String) },
  });
});

test("a merge earns trust, and a revert takes it back", () => {
  const scoreOf = (...outcomes) => api.trust(outcomes, { now: new Date("2026-03-03") }).score;
  expect(scoreOf()).toBe(50);
  expect(scoreOf(MERGED)).toBeGreaterThan(50);
  expect(scoreOf({ ...MERGED, result: "reverted" })).toBe(50);
});

test.each([
  ["diff", () => api.review(undefined)],
  ["options", () => api.review(DIFF, { post: true })],
  ["pull", () => api.readiness(undefined)],
  ["pull", () => api.readiness({ number: 1n })],
  ["pull", () => api.readiness(() => {})],
  ["options.env", () => api.review(DIFF, { env: "KEY=1" })],
  ["outcomes.0.at", () => api.trust([{ ...MERGED, at: "yesterday" }])],
  ["outcomes", () => api.trust([MERGED, MERGED])],
  ["options.now", () => api.trust([], { now: new Date("never") })],
])("bad input at %s is a UsageError", async (place, call) => {
  const error = await Promise.resolve()
    .then(call)
    .catch((thrown) => thrown);
  expect([error instanceof api.UsageError, error.place]).toEqual([true, place]);
});
