import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { spawnReeve } from "../support/cli.ts";
import { aFolder } from "../support/git.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { answer, objection, stall } from "../support/scripted-model.ts";
import { startServer } from "../support/serve.ts";
import { AUTONOMOUS, aStory, POLICY } from "../support/story.ts";

const stage = await startGitHubStage();
afterAll(() => stage.stop());

const WIDGET = "src/widget.ts";
const WRITTEN = {
  impractical: "",
  path: "test/one.test.js",
  test: "grep -q 1 src/widget.ts",
  control: "grep -q width src/widget.ts",
};
const isForTest = ({ schema }) => "impractical" in schema.properties;

/** The stand-in for a container isolates nothing, and runs only this file's own lines of shell. */
async function aProvingStory(written = answer(WRITTEN)) {
  const story = await aStory(stage, { ...AUTONOMOUS, [WIDGET]: "export const width = 1;\n" });
  Object.assign(story.env, {
    PATH: process.env.PATH,
    TMPDIR: story.cwd,
    REEVE_PROOF: "on",
    REEVE_SANDBOX: `sh -c 'cd "$0" && exec "$@"' {folder}`,
    REEVE_TEST_COMMAND: "sh {files}",
  });
  const objects = () =>
    story.model.always((request) =>
      isForTest(request) ? written : objection({ quote: "export const width = 2;" }),
    );
  const fixWith = (check: string, pull = {}) =>
    story.greenPull({
      files: { [WIDGET]: "export const width = 2;\n", "test/widget.test.js": `${check}\n` },
      ...pull,
    });
  return { ...story, objects, fixWith, testsAskedFor: () => story.model.requests.filter(isForTest).length };
}

test("a finding is reproduced once, after a broken sandbox has lost nothing", async () => {
  const { env, run, command, repository, objects, fixWith, testsAskedFor } = await aProvingStory();
  objects();
  const pull = await fixWith("grep -q 2 src/widget.ts");
  const target = `${repository.slug}#${pull.number}`;
  const alone = JSON.parse((await command(["review", target, "--json"])).stdout);
  expect(alone.proof).toMatchObject({
    tests: [{ result: "fails-without-fix" }],
    findings: [{ result: "reproduced" }],
  });

  env.REEVE_TEST_COMMAND = "/private/runner {files}";
  expect((await run(3)).stdout).toContain("/private/runner");
  await run();
  const [broken] = (await pull.view()).reeveComments;
  expect(broken).toMatch(/Changes requested.*An empty list.*could not run the tests/s);
  expect(broken).not.toContain("/private");

  env.REEVE_TEST_COMMAND = "sh {files}";
  await pull.comment("/reeve review");
  await run();
  await run();
  const { reeveComments, verdict } = await pull.view();
  expect(reeveComments[0]).toMatch(/\*\*major, reproduced\*\*.*fail without the fix.*```js\ngrep -q 1/s);
  expect([verdict.state, testsAskedFor()]).toEqual(["failure", 2]);
  expect((await command(["explain", target])).stdout).toMatch(
    /is reproduced: test\/one.test.js.*\n +grep -q 1/,
  );
});

test("a line comment holds the test, and a stranger's code is never run", async () => {
  const { run, command, repository, objects, fixWith, testsAskedFor } = await aProvingStory();
  objects();
  const strangers = await fixWith("exit 127", { by: "stranger" });
  await strangers.comment("/reeve review");
  const admitted = await fixWith("true", { files: { [WIDGET]: "export const width = 2;\n\n" } });
  await run();
  expect((await admitted.view()).threads[0].body).toMatch(/Reproduced.*test\/one.test.js.*grep -q 1/s);
  expect((await strangers.view()).reeveComments[0]).toContain("An empty list");
  const { stdout, stderr } = await command(["review", `${repository.slug}#${strangers.number}`, "--json"]);
  expect([JSON.parse(stdout).proof, stderr, testsAskedFor()]).toEqual([
    null,
    expect.stringContaining("not admitted"),
    1,
  ]);
});

test("a test that passes without the fix is reported before the merge, and does not hold it", async () => {
  const { run, fixWith } = await aProvingStory();
  const pull = await fixWith("true");
  await run();
  const { state, reeveComments } = await pull.view();
  expect([state, reeveComments[0]]).toEqual(["merged", expect.stringContaining("pass without the fix")]);
});

test("a run that dies while a test is written is not paid for again, and the finding stands", async () => {
  const { env, cwd, repository, model, run, objects, fixWith, testsAskedFor } = await aProvingStory(stall());
  objects();
  const pull = await fixWith("true");
  const { child, ended } = spawnReeve(["run", repository.slug], { env, cwd });
  await expect.poll(() => model.requests.some(isForTest), { timeout: 30_000 }).toBe(true);
  child.kill("SIGKILL");
  await ended;
  await run();
  const { reeveComments, verdict } = await pull.view();
  expect([reeveComments[0], verdict.state, testsAskedFor()]).toEqual([
    expect.stringContaining("not reproduced, and stands"),
    "failure",
    1,
  ]);
});

test("slow tests leave a server a worker for other reviews, and whoever waits for them is not merged", async () => {
  const { env, cwd, repository, greenPull, fixWith } = await aProvingStory();
  await repository.commit("main", { [POLICY]: "mode: autonomous\nreview: {quietSeconds: 0}\n" });
  const [started, gate] = [aFolder(), join(cwd, "go")];
  const waits = (n) => `touch ${started}/${n}; until test -e ${gate}; do sleep 0.2; done`;
  const pulls = [];
  for (const n of [1, 2, 3, 4]) pulls.push(await fixWith(waits(n)));
  pulls.push(await greenPull({ title: "Add a guide", files: { "docs/guide.md": "Words.\n" } }));
  const server = await startServer([repository.slug, "--workers", "4"], { env, cwd });
  const states = async () => (await Promise.all(pulls.map((pull) => pull.view()))).map(({ state }) => state);
  try {
    await expect.poll(() => server.jobs("pull")).toBeGreaterThanOrEqual(2);
    await expect.poll(states).toEqual(["open", "open", "open", "open", "merged"]);
    await expect.poll(() => readdirSync(started)).toHaveLength(3);
  } finally {
    writeFileSync(gate, "");
  }
});
