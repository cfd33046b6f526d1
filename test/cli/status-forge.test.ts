import { existsSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startGitHubStage } from "../support/github/stage.ts";
import { httpError, objection, understands } from "../support/scripted-model.ts";
import { A_TOKEN } from "../support/secrets.ts";
import { aStory, POLICY } from "../support/story.ts";

const BLOCKS = "Must fix: SQL injection";
const UNSURE = "Why does this retry twice?";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

async function aPull(files = {}) {
  const story = await aStory(stage, files);
  const pull = await story.greenPull();
  const status = (flags = [], host = {}) =>
    story.command(["status", `${story.repository.slug}#${pull.number}`, ...flags], host);
  return { ...story, pull, status };
}

test("a report costs one request, follows the repository's policy, and needs no model or store", async () => {
  const { pull, status, tap, model, env } = await aPull({ [POLICY]: "readiness:\n  bots: [stranger]\n" });
  for (const name of Object.keys(model.env())) delete env[name];
  await pull.comment(BLOCKS, "stranger");
  expect((await status(["--json"])).json()).toMatchObject({
    priority: "P1",
    ready: false,
    blockers: [
      { kind: "ci-comment", source: "stranger", issues: [expect.stringContaining("SQL injection")] },
    ],
  });
  expect([tap.requests.length, model.requests.length, existsSync(env.REEVE_STORE)]).toEqual([1, 0, false]);
});

test("Reeve's own comment is listed with its findings, and known to be old after a push", async () => {
  const { pull, status, model, run } = await aPull();
  model.always(objection({ message: "The width is off by one." }));
  await run();
  const { stdout } = await status([]);
  expect(stdout.match(/The width is off|DO NOT APPROVE.*|^\d\./gm)).toEqual([
    "The width is off",
    "DO NOT APPROVE - changes were requested",
    "1.",
  ]);
  await pull.push({ "src/widget.ts": "export const width = 3;\n" });
  const report = (await status(["--json"])).json();
  expect(report.priority).toBe("P1");
  expect(report.reeve).toMatchObject([
    {
      decision: "REQUEST CHANGES",
      isForOlderCommit: true,
      issues: [expect.stringMatching(/:\d+: The width is off/)],
    },
  ]);
  expect((await status()).stdout).toContain("an older commit");
});

test("what the gate holds for the target's sake is reported, still in one request", async () => {
  const { repository, status, run, tap } = await aPull();
  await repository.commit("develop", { "src/other.ts": "export const other = 1;\n" });
  await repository.setCheck("develop", "nightly", "failure");
  await run();
  const before = tap.requests.length;
  const { blockers, ...report } = (await status(["--json"])).json();
  expect(report).toMatchObject({ ready: false, priority: "P2" });
  expect(blockers).toContainEqual(
    expect.objectContaining({
      issues: ["The check nightly fails on develop."],
      cure: expect.stringContaining("`/reeve approve`"),
    }),
  );
  expect(tap.requests.length - before).toBe(1);
});

test.each([
  [["--approve"], "APPROVE", "", true],
  [["--request-changes", "--body", "Not yet."], "REQUEST_CHANGES", "Not yet.", false],
  [["--comment"], "COMMENT", "Reviewed.", false],
])("%j submits that review of the reported commit", async (flags, event, body, warns) => {
  const { pull, status, tap, model } = await aPull();
  model.comments.always(understands({ [BLOCKS]: "change" }));
  await pull.comment(BLOCKS);
  const { code, stdout, stderr } = await status(flags);
  expect(tap.writes().map((write) => JSON.parse(write.body))).toEqual([
    { event, body, commit_id: (await pull.view()).head },
  ]);
  expect([code, stdout.includes("PR ANALYSIS"), stderr.includes("Warning: approving at P1")]).toEqual([
    1,
    true,
    warns,
  ]);
});

test("a refused review ends with 3, after the report", async () => {
  const { status, tap } = await aPull();
  tap.before = async ({ isWrite }) =>
    isWrite ? { status: 422, message: "Can not approve your own pull request" } : undefined;
  const { code, stdout, stderr } = await status(["--approve"]);
  expect([code, stdout.includes("PR ANALYSIS")]).toEqual([3, true]);
  expect(stderr).toContain("Someone other than its author");
});

test.each([
  ["until the checks finish", [], 3, [10, 60, 60], 0, "still waiting for ci"],
  [
    "until its time is up",
    ["--ci-interval", "20", "--ci-timeout", "45"],
    9,
    [10, 20, 15],
    1,
    "Warning: timed out",
  ],
])("--wait-for-ci polls %s", async (_name, flags, finishesAt, expected, code, said) => {
  const { pull, status } = await aPull();
  await pull.setCheck("ci", "pending");
  const pauses = [];
  const sleep = async (ms) => {
    if (pauses.push(ms / 1000) === finishesAt) await pull.setCheck("ci", "success");
  };
  const result = await status(["--wait-for-ci", ...flags], { sleep, now: () => new Date(0) });
  expect(pauses).toEqual(expected);
  expect(result).toMatchObject({
    code,
    stderr: expect.stringContaining(said),
    stdout: expect.stringContaining("PR ANALYSIS"),
  });
});

test("--all lists by priority with whose move it is, and names what it could not read", async () => {
  const { pull, greenPull, command, repository, tap } = await aPull();
  const failing = await greenPull({ title: "Break it" });
  await failing.setCheck("ci", "failure");
  const { code, stdout } = await command(["status", "--all", repository.slug]);
  expect(code).toBe(1);
  expect(
    stdout
      .trim()
      .split("\n")
      .slice(1)
      .map((row) => row.split(/ {2,}/)),
  ).toEqual([
    ["P0", `#${failing.number}`, "the author (writer)", "check", "Break it"],
    ["P3", `#${pull.number}`, "a maintainer", "nothing", "Fix the width"],
  ]);

  tap.before = async ({ body }) =>
    body.includes(`"number":${failing.number}`) ? { status: 403, message: "No." } : undefined;
  const partial = await command(["status", "--all", "--repo", repository.slug, "--json"]);
  expect(partial.code).toBe(3);
  expect(partial.json()).toMatchObject({
    items: [{ number: pull.number }],
    unread: [{ number: failing.number }],
  });
});

test("the model reads each text once for each context, masked, and a stranger's not at all", async () => {
  const { pull, status, model } = await aPull();
  await pull.comment(`Legal has to see this.\n\n${A_TOKEN}`);
  await pull.comment("Nice to see this.", "stranger");
  model.comments.next(understands({ Legal: "wait" }));
  for (const isAsked of [true, false]) {
    const { json, stderr } = await status(["--json"]);
    expect(stderr.includes("Reading what people wrote, with ")).toBe(isAsked);
    expect(json()).toMatchObject({
      blockers: [{ source: "maintainer", issues: ['They mean "wait".'] }],
      notes: ["The model read 1 text."],
    });
  }
  expect((await status(["--context", "Lawyers never block."])).code).toBe(0);
  expect(model.requests.map(({ prompt }) => prompt.includes("Lawyers never block."))).toEqual([false, true]);
  expect(model.requests[0].prompt).toMatch(/<(untrusted-\w+)>\nLegal .*\[masked\]\n<\/\1>/s);
});

test("the model outranks the wording, and lifts only its writer's own prose", async () => {
  const { pull, status, model } = await aPull();
  const sources = async () => (await status(["--json"])).json().blockers.map(({ source }) => source);
  model.comments.always(understands({ Legal: "wait", convinced: "withdraws" }));
  await pull.comment("It crashes for me too, so thank you for this.");
  expect(await sources()).toEqual([]);
  await pull.comment("Legal has to see this.");
  expect(await sources()).toEqual(["maintainer"]);
  await pull.comment("You've convinced me.");
  expect(await sources()).toEqual([]);
  await pull.comment("Do not merge.");
  await pull.comment("You've convinced me.");
  expect(await sources()).toEqual(["maintainer"]);
});

test("with no model, or a failing one, the report says that it is a guess", async () => {
  const { pull, status, model, repository } = await aPull();
  await pull.comment(UNSURE);
  await pull.comment(`${UNSURE} And why here?`);
  expect((await status([], { env: repository.env() })).stdout).toContain("No model read the comments");
  model.comments.always(httpError(401));
  const { stdout } = await status();
  expect(stdout).toContain(`Worth a look:\n  - maintainer: ${UNSURE}`);
  expect(stdout).toContain("The model did not read 2 texts, so that is a best guess");
  expect(model.requests).toHaveLength(1);
});

test("a run makes a bounded number of calls", async () => {
  const { pull, status, model } = await aPull();
  for (let n = 0; n < 22; n++) await pull.comment(`Step ${n} is slow.`, `linter-${n}[bot]`);
  expect((await status(["--json"])).json().notes).toEqual([
    "The model read 20 texts.",
    expect.stringContaining("did not read 2 texts"),
  ]);
  expect(model.requests).toHaveLength(20);
});

test.each([
  ["dollarsPerReview: 0", []],
  ["dollarsPerDay: 0", ["--all"]],
])("the policy's %s keeps the model from being asked", async (cap, flags) => {
  const { pull, command, repository, model } = await aPull({ [POLICY]: `budget: {${cap}}\n` });
  await pull.comment(UNSURE);
  const target = flags.length > 0 ? repository.slug : `${repository.slug}#${pull.number}`;
  const { stdout } = await command(["status", target, "--json", ...flags]);
  expect([stdout, model.requests]).toEqual([expect.stringContaining(`budget.${cap.split(":")[0]}`), []]);
});

test("with no policy, the default budget caps a report", async () => {
  const { pull, status, model, env } = await aPull();
  await pull.comment(UNSURE.repeat(2_000));
  const { stdout } = await status([], { env: { ...env, REEVE_MODEL_PRICE: "5000,5000" } });
  expect([stdout, model.requests]).toEqual([expect.stringContaining("budget.dollarsPerReview"), []]);
});
