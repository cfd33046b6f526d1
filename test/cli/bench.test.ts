import { inspect } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { reeve } from "../support/cli.ts";
import { aFolder, aRepository, writeFiles } from "../support/git.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { A_TOKEN } from "../support/secrets.ts";
import { aStory, POLICY } from "../support/story.ts";

const results = (value, name = "parse") => JSON.stringify([{ name, unit: "s", value, range: "±2%" }]);
const FILES = { "base.json": results(0.1), "same.json": results(0.101), "slow.json": results(0.125) };

const posted = ({ record }) => inspect([record.statuses, record.runs], { depth: 4, maxStringLength: null });

function compare(args, setting = {}) {
  const cwd = setting.cwd ?? aFolder();
  writeFiles(cwd, FILES);
  return reeve(["bench", "compare", "base.json", ...args], { ...setting, cwd });
}

test("a regression fails, with no token or repository", async () => {
  const { code, stdout } = await compare(["slow.json"]);
  expect(code).toBe(1);
  expect(stdout.split("\n")).toEqual([
    "Benchmark    Base    Head  Change    Noise  Result",
    "parse      100 ms  125 ms  +25.0%  ±3.2 ms  regressed",
    "",
    "Failed at a threshold of 10%. 1 benchmark: 1 regressed.",
    "",
  ]);
});

test("a wider threshold lets it through", async () => {
  const { code, json } = await compare(["-", "--threshold", "30%", "--json"], { stdin: results(0.125) });
  expect(code).toBe(0);
  expect(json()).toMatchObject({ passed: true, benchmarks: [{ name: "parse", base: 0.1, head: 0.125 }] });
});

test("a name cannot write to the terminal", async () => {
  const { stdout } = await compare(["-"], { stdin: results(1, "a\u001b[2J\nPassed") });
  expect(stdout).toMatch(/^a Passed .* new$/m);
});

test.each([
  [["absent.json"], "no such file"],
  [["same.json", "--threshold", "-1"], "percentage"],
  [["same.json", "--threshold", ""], "percentage"],
  [["same.json", "--commit", "abcdef0"], "Add --post"],
  [["same.json", "--post", "1", "--name", " agent review verdict"], "the review's check"],
])("%j is wrong usage", async (args, message) => {
  expect(await compare(args)).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

describe.each(["token", "app"])("posting with GitHub's %s", (as) => {
  let stage;
  beforeAll(async () => {
    stage = await startGitHubStage({ as });
  });
  afterAll(() => stage.stop());

  async function aGatedPull() {
    const story = await aStory(stage, {
      [POLICY]: "mode: autonomous\nmerge: {requiredChecks: [Benchmarks]}\n",
    });
    const pull = await story.greenPull();
    const target = `${story.repository.slug}#${pull.number}`;
    return {
      ...story,
      pull,
      head: (await pull.view()).head,
      post: (file, flags, more?) => compare([file, "--post", target, ...flags], { env: story.env, ...more }),
      stateAfterPass: () => story.run().then(async () => (await pull.view()).state),
    };
  }

  test("the gate waits for the check, holds a regression and merges a pass", async () => {
    const { post, head, stateAfterPass } = await aGatedPull();
    expect(await stateAfterPass()).toBe("open");
    expect(await post("slow.json", ["--commit", head])).toMatchObject({ code: 1 });
    expect(await stateAfterPass()).toBe("open");
    expect(await post("same.json", ["--commit", head.slice(0, 8)])).toMatchObject({ code: 0 });
    expect(await stateAfterPass()).toBe("merged");
  });

  test("a pass does not cover a later push", async () => {
    const { post, head, pull, stateAfterPass } = await aGatedPull();
    await pull.push({ "src/widget.ts": "export const width = 3;\n" });
    await pull.setCheck("ci", "success");
    expect((await post("same.json", ["--commit", head])).stderr).toContain("still needs measuring");
    expect(await stateAfterPass()).toBe("open");
  });

  test("nothing is posted when the measured commit is unknown or another", async () => {
    const { post, stateAfterPass } = await aGatedPull();
    const refused = (text) => ({ code: 2, stderr: expect.stringContaining(text) });
    expect(await post("same.json", [])).toMatchObject(refused("no git checkout"));
    const cwd = aRepository({ a: "1" }).root;
    expect(await post("same.json", [], { cwd })).toMatchObject(refused("not what is checked out"));
    expect(await post("same.json", ["--commit", "0000000"])).toMatchObject(refused("not the head"));
    expect(await stateAfterPass()).toBe("open");
  });

  test("a clean checkout of the head needs no --commit", async () => {
    const { post, head, stateAfterPass } = await aGatedPull();
    const local = aRepository({ a: "1" });
    // The fake makes up its commit ids, so its head takes the id of a real commit.
    const { commits } = stage.fake.world.git;
    const sha = local.git("rev-parse", "HEAD").trim();
    commits.set(sha, Object.assign(commits.get(head), { sha }));

    local.write({ a: "2" });
    expect((await post("same.json", [], { cwd: local.root })).stderr).toContain("uncommitted changes");
    local.write({ a: "1" });
    expect(await post("same.json", [], { cwd: local.root })).toMatchObject({ code: 0 });
    expect(await stateAfterPass()).toBe("merged");
  });

  test("a pause stops the post, and a secret in a name is never sent", async () => {
    const { post, repository, head } = await aGatedPull();
    const { pause } = await repository.forge();
    const send = () => post("-", ["--commit", head], { stdin: results(1, `fetch ${A_TOKEN}`) });
    await pause.set(true);
    expect(await send()).toMatchObject({ code: 3, stderr: expect.stringContaining("paused") });
    expect(posted(repository)).not.toContain("1 vanished");
    await pause.set(false);
    expect(await send()).toMatchObject({ code: 1 });
    expect(posted(repository)).toContain("1 vanished");
    expect(posted(repository)).not.toContain(A_TOKEN.slice(-20));
  });
});
