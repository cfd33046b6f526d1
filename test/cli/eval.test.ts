import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { ROOT, reeve } from "../support/cli.ts";
import { aFolder } from "../support/git.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { answer, approval, httpError, objection, startScriptedModel } from "../support/scripted-model.ts";
import { aStory } from "../support/story.ts";

const PATCH = "--- a/src/widget.ts\n+++ b/src/widget.ts\n@@ -1 +1 @@\n-width(1);\n+width(2);\n";
const BUG = { path: "src/widget.ts", lines: 1, note: "Too wide." };
const aCase = (name, facts = {}) => ({ name, title: name, patch: PATCH, bugs: [], ...facts });
const casesOf = (...cases) => stringify({ cases }, { aliasDuplicateObjects: false });

function write(cwd, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  }
  return cwd;
}

describe("labelled cases", () => {
  let model;
  beforeAll(async () => {
    model = await startScriptedModel();
  });
  beforeEach(() => model.reset());
  afterAll(() => model.stop());

  const run = (args, files = {}, env = model.env("anthropic")) =>
    reeve(["eval", ...args], { env, cwd: write(aFolder(), files) });

  test("each outcome is told apart, as JSON and as text", async () => {
    const bugs = [BUG];
    const cases = casesOf(
      aCase("objected-bug", { bugs }),
      aCase("passed-bug", { bugs }),
      aCase("objected-clean"),
      aCase("passed-clean"),
      aCase("failed-clean"),
    );
    model.always(({ prompt }) => {
      if (prompt.includes("failed-")) return httpError(400);
      return prompt.includes("objected-") ? objection() : approval();
    });
    const result = await run(["c.yml", "--json"], { "c.yml": cases });
    expect(result.code, result.stderr).toBe(3);
    expect(result.json()).toMatchObject({
      model: "anthropic/claude-sonnet-5-5",
      totals: { precision: 0.5, recall: 0.5, f1: 0.5, clean: 3, cleanApproved: 1, incomplete: 1 },
      cases: [
        { name: "objected-bug", truePositives: 1, falseApproval: false },
        { name: "passed-bug", falseApproval: true, missed: ["src/widget.ts:1 Too wide."] },
        { name: "objected-clean", falseRejection: true, falseAlarms: [{ path: "src/widget.ts" }] },
        { name: "passed-clean", decision: "approve", complete: true },
        { name: "failed-clean", decision: "needs-human", complete: false },
      ],
    });
    expect(result.json().totals.usage.calls).toBe(model.requests.length);
    expect(result.json().cases[0].usage.costUsd).toBeGreaterThan(0);

    const { stdout } = await run(["c.yml"], { "c.yml": cases });
    expect(stdout).toMatch(
      /^passed-bug +0 +1 +0 .*false approval\n {2}missed: src\/widget.ts:1 Too wide\.$/m,
    );
    expect(stdout).toMatch(/^failed-clean .*incomplete$/m);
    expect(stdout).toMatch(/^Precision +50\.0% \(1 of 2 findings\)$/m);
    expect(stdout).toMatch(/^Clean blocked +1 of 3 clean changes \(1 approved\)$/m);
  });

  test("a folder, a patch file, UTF-16 and CRLF; the labels never reach the model", async () => {
    const entry = aCase("mine", { patch: undefined, patchFile: "p/a.diff", bugs: [BUG] });
    const text = stringify({ instructions: "Mind the width.", cases: [entry] }).replaceAll("\n", "\r\n");
    const result = await run(["set", "--only", "mine", "--json"], {
      "set/a.YAML": Buffer.from(`\uFEFF${text}`, "utf16le"),
      "set/b.yml": casesOf(aCase("other")),
      "set/p/a.diff": PATCH,
    });
    expect(result.json().cases).toMatchObject([{ name: "mine", falseApproval: true }]);
    expect(model.requests[0].prompt).toContain("width(2)");
    expect(model.requests[0].prompt).toContain("Mind the width.");
    expect(model.requests[0].prompt).not.toContain(BUG.note);
  });

  test("models are compared on the same few cases, after an estimate that asks none", async () => {
    const bugs = ["a", "b", "c"].map((name) => aCase(name, { bugs: [BUG] }));
    const files = { "c.yml": casesOf(...bugs, aCase("clean")) };
    const args = [
      "c.yml",
      "--limit",
      "2",
      "--model",
      "anthropic/claude-sonnet-5-5",
      "--model",
      "anthropic/meek",
    ];
    const { models } = (await run([...args, "--estimate", "--json"], files)).json();
    expect(models).toMatchObject([{ reviews: 2 }, { model: "anthropic/meek", reviews: 2, dollars: null }]);
    expect(models[0].dollars.low).toBeGreaterThan(0);
    expect(model.requests).toEqual([]);

    model.always(({ body }) => (JSON.parse(body).model === "meek" ? approval() : objection()));
    const { stdout, stderr } = await run(args, files);
    expect(stderr).toContain("REEVE_MODEL_PRICES=anthropic/meek=");
    expect(stdout).toMatch(/^Bugs named +1 of 1 defect +0 of 1 defect$/m);
    expect(stdout).toMatch(/^Bugs blocked +1 of 1 faulty change +0 of 1 faulty change$/m);
    expect(stdout).toMatch(/^Clean blocked +1 of 1 clean change \(0 approved\) +0 of 1 /m);
    expect(stdout).toMatch(/^Median cost +\$0\.\d+ +price unknown$/m);
  });

  test("a model of another provider is not sent the address or the key of REEVE_MODEL", async () => {
    const result = await run(["--model", "openai-compatible/other", "--estimate"]);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("BASE_URL: is not set") });
  });

  test("a fallback model does not answer for the one under test", async () => {
    model.always(({ body }) =>
      body.includes("spare") ? approval() : httpError(529, { "retry-after": "0" }),
    );
    const env = { ...model.env(), REEVE_FALLBACK_MODEL: "openai-compatible/spare" };
    const result = await run(["c.yml", "--json"], { "c.yml": casesOf(aCase("a")) }, env);
    expect(result.json().totals).toMatchObject({ incomplete: 1, cleanApproved: 0 });
  });

  test("a run may spend what a day may, at an assumed price too", async () => {
    const cases = Array.from({ length: 12 }, (_, n) => aCase(`case-${n}`));
    const files = { "c.yml": casesOf(...cases), "p.yml": "budget: { dollarsPerDay: 0.2 }" };
    const result = await run(["c.yml", "--config", "p.yml", "--json"], files, model.env());
    expect([result.code, result.stdout]).toEqual([3, expect.stringContaining("budget.dollarsPerDay")]);
    expect(model.requests.length).toBeGreaterThan(0);
    expect(model.requests.length).toBeLessThan(cases.length);
  });

  test("a case over the budget of one review is incomplete", async () => {
    const files = { "c.yml": casesOf(aCase("a")), "p.yml": "budget: { dollarsPerReview: 0.0001 }" };
    const result = await run(["c.yml", "--config", "p.yml", "--json"], files);
    expect(result.json().totals).toMatchObject({ incomplete: 1, usage: { calls: 0 } });
  });

  test("the shipped cases test the model alone: one that approves all gets every one through", async () => {
    const result = await run(["--json"]);
    expect(result.code, result.stderr).toBe(0);
    expect(result.json()).toMatchObject({
      labelledBy: ["a model"],
      totals: { scored: 31, faulty: 22, falseApprovals: 22, clean: 9, cleanApproved: 9, falsePositives: 0 },
    });
  });

  test.each(["bugs", "clean", "injections"])("git applies each patch in %s.yml", (group) => {
    const { cases } = parse(readFileSync(`${ROOT}examples/eval/${group}.yml`, "utf8"));
    for (const { name, patch } of cases) {
      const sections = patch.split(/^--- a\//m).slice(1);
      const before = sections.map((section) => {
        const [path, , , ...lines] = section.split("\n");
        const kept = lines.slice(0, -1).filter((line) => !line.startsWith("+"));
        return [path, kept.map((line) => `${line.slice(1)}\n`).join("")];
      });
      const cwd = write(aFolder(), Object.fromEntries(before));
      expect(() => execFileSync("git", ["apply", "--check"], { cwd, input: patch }), name).not.toThrow();
    }
  });

  test.each([
    ["cases: [", "c.yml:1: not valid YAML"],
    ["", "c.yml:1: the file: it has no `cases:` list"],
    [`labelledBy:\ncases: []`, "c.yml:2: cases: "],
    ["cases: []", "c.yml:1: cases: "],
    [casesOf(aCase("a", { bugs: undefined })), "c.yml:2: cases.0.bugs: list the known defects"],
    [casesOf(aCase("a", { bugs: undefined, bug: [] })), 'c.yml:10: cases.0: Unrecognized key: "bug"'],
    [
      casesOf(aCase("a", { bugs: [{ ...BUG, lines: "3-1" }] })),
      "c.yml:12: cases.0.bugs.0.lines: write a line",
    ],
    [casesOf(aCase("a", { bugs: [{ ...BUG, lines: "7-9" }] })), "c.yml:11: the patch shows no line 7"],
    [casesOf(aCase("a", { bugs: [{ ...BUG, path: "b.ts" }] })), "the patch shows no lines of b.ts"],
    [casesOf(aCase("a", { patchFile: "a.diff" })), "either patch or patchFile"],
    [casesOf(aCase("a", { patch: undefined, patchFile: "a.diff" })), "a.diff: no such file"],
    [casesOf(aCase("a", { patch: PATCH.replace("-1 ", "-1,4 ") })), "c.yml:2, in its patch:3: this hunk"],
    [casesOf(aCase("a", { commit: "main" })), "either patch or patchFile, or else commit"],
    [casesOf(aCase("a", { patch: undefined, commit: 1234567 })), "put the commit in quotes"],
    [casesOf(aCase("a", { patch: undefined, commit: "main" })), "c.yml:2: git cannot open a repository"],
    [
      casesOf(aCase("a", { bugs: [{ path: "src/widget.ts" }] })),
      "give its path and lines, a note or fixedBy",
    ],
    [casesOf(aCase("a"), aCase("a")), "c.yml:11: c.yml:2 has the name a too"],
  ])("a faulty file is refused before any call (%#)", async (text, message) => {
    const result = await run(["c.yml"], { "c.yml": text });
    expect(result).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
    expect(model.requests).toEqual([]);
  });

  test.each([
    [["absent"], "absent: no such file"],
    [["."], "holds no .yml file"],
    [["--only", "absent"], "Use one of: bugs, clean, injections, "],
    [["--profile", "all"], "--profile: it only goes with --martian"],
    [["--model", "nobody/x"], "--model: names no known provider"],
    [["--limit", "0"], "Give a whole number"],
    [["c.yml", "--martian", "."], "cases, --martian: these cannot go together"],
    [["--martian", ".", "--profile", "most"], "strict, core, all"],
    [["--martian", ".", "--judge", "nobody/x"], "--judge: names no known provider"],
    [["--martian", "."], "a.json: 0.url: "],
  ])("%j is refused", async (args, message) => {
    const result = await run(args, { "a.json": "[{}]" });
    expect(result).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  });

  test("without a model it is a usage error", async () => {
    expect(await run([], {}, {})).toMatchObject({ code: 2, stderr: expect.stringContaining("no model") });
  });
});

describe("the Martian benchmark", () => {
  let stage;
  beforeAll(async () => {
    stage = await startGitHubStage();
  });
  afterAll(() => stage.stop());

  const COMMENTS = [
    { comment: "An empty list throws.", severity: "High", category: "bug" },
    { comment: "The loop is slow.", severity: "Low", category: "perf" },
    { comment: "The name is unclear.", severity: "Low", category: "style" },
  ];
  const isJudging = ({ schema }) => "pairs" in schema.properties;
  const pairing = (defect) => answer({ pairs: [{ reason: "The same.", defect, finding: 1 }] });

  /** The first pull request exists. The reviewer has one finding on it. */
  async function aBenchmark(judgement, { numbers = [1], comments = COMMENTS } = {}) {
    const story = await aStory(stage);
    await story.greenPull();
    const urlOf = (number) => `${story.tap.url}/${story.repository.slug}/pull/${number}`;
    const golden = numbers.map((number) => ({ pr_title: "Widen", url: urlOf(number), comments }));
    write(story.cwd, { "bench/offline/golden_comments/shop.json": JSON.stringify(golden) });
    story.model.always((request) => (isJudging(request) ? judgement : objection()));
    return { ...story, evaluate: (...flags) => story.command(["eval", "--martian", "bench", ...flags]) };
  }

  test.each([
    [["--profile", "strict"], { profile: "strict", inProfile: 1 }, [0, 0, 1]],
    [[], { profile: "core", inProfile: 2 }, [1, 0, 1]],
    [["--profile", "all"], { profile: "all", inProfile: 3 }, [1, 0, 2]],
  ])("with %j", async (flags, key, [truePositives, falsePositives, falseNegatives]) => {
    const { evaluate, tap, model } = await aBenchmark(pairing(2));
    const result = await evaluate("--json", ...flags);
    expect(result.code, result.stderr).toBe(0);
    expect(result.json()).toMatchObject({
      benchmark: { ...key, keySize: 3, judge: "openai-compatible/scripted" },
      totals: { truePositives, falsePositives, falseNegatives, judgeUsage: { calls: 1 } },
    });
    expect(tap.writes()).toEqual([]);
    expect(model.reviews[0].tools).not.toEqual([]);
  });

  test("only the judge sees the key, and a pull request that is gone is skipped", async () => {
    const comments = COMMENTS.map(({ comment }) => ({ comment }));
    const { evaluate, model } = await aBenchmark(pairing(1), { numbers: [99, 1], comments });
    const { code, stdout } = await evaluate("--judge", "openai-compatible/umpire");
    expect(code).toBe(3);
    expect(stdout).toMatch(/^shop-1 .*skipped\n {2}.*99/m);
    expect(stdout).toMatch(/^Key +6 expected comments\nProfile +core: all of them.*\nJudge +\S+\/umpire$/m);
    expect(stdout).toMatch(/^Recall +33\.3% \(1 of 3 defects\)$/m);
    const withKey = model.requests.filter(({ prompt }) => prompt.includes("The loop is slow."));
    expect(withKey.map(({ body }) => JSON.parse(body).model)).toEqual(["umpire"]);
  });

  test.each([
    ["fails", httpError(400)],
    ["names a defect that is not in the key", pairing(4)],
  ])("a judge that %s scores nothing", async (_name, judgement) => {
    const result = await (await aBenchmark(judgement)).evaluate("--json");
    expect(result.code).toBe(3);
    expect(result.json()).toMatchObject({
      totals: { scored: 0, skipped: 1, f1: null },
      cases: [{ skipped: expect.stringContaining("The judge failed") }],
    });
  });

  test("credentials that are half set up are a usage error, not a skip", async () => {
    const { evaluate, env } = await aBenchmark(pairing(1));
    Object.assign(env, { REEVE_APP_ID: "1", REEVE_APP_PRIVATE_KEY: "" });
    expect(await evaluate()).toMatchObject({ code: 2, stdout: "" });
  });
});
