import { afterAll, beforeAll, expect, test } from "vitest";
import { writeFiles } from "../support/git.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { httpError, objection } from "../support/scripted-model.ts";
import { aStory, POLICY, saying } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage({ as: "app" });
});
afterAll(() => stage.stop());

const file = (name) => ({ files: { [`src/${name}.ts`]: `${name}();\n` } });
const states = (...pulls) => Promise.all(pulls.map(async (pull) => (await pull.view()).state));

test("a veteran goes first, one on probation gets the whole panel and needs a person, and the cap holds the rest", async () => {
  const policy =
    "mode: autonomous\ntrust: {model: v1}\nadmission: {fromTier: probation}\nmerge: {maxPerDay: 1, upToDate: false}";
  const { greenPull, run, command, repository, cwd, model, wait } = await aStory(stage, { [POLICY]: policy });
  const standing = (score) => ({
    reviews: 1,
    approved: 1,
    rejected: 0,
    closed: 0,
    score,
    lastPR: 99,
    history: [],
  });
  writeFiles(cwd, { "trust.json": JSON.stringify({ seasoned: standing(90), doubtful: standing(30) }) });
  await command(["trust", "import", "trust.json", "--repo", repository.slug]);
  const pulls = [
    await greenPull({ ...file("a"), by: "doubtful" }),
    await greenPull(file("b")),
    await greenPull({ ...file("c"), by: "seasoned" }),
  ];
  await run();
  expect(await states(...pulls)).toEqual(["open", "open", "merged"]);
  expect(model.reviews.map(({ prompt }) => /src\/(\w)\.ts/.exec(prompt)[1])).toEqual([
    "c",
    "b",
    "a",
    "a",
    "a",
  ]);
  expect((await pulls[1].view()).reeveComments).toEqual(saying("maxPerDay"));
  wait(24 * 60);
  await run();
  expect(await states(...pulls)).toEqual(["open", "merged", "merged"]);
});

test("a pull request closed after a failed review costs its author nothing", async () => {
  const { greenPull, run, command, repository, model } = await aStory(stage);
  const pull = await greenPull();
  model.always(httpError(503));
  await run(3);
  await pull.close();
  await run();
  expect((await command(["trust", "show", "writer", "--repo", repository.slug, "--json"])).json().score).toBe(
    50,
  );
});

test("a pull request into another's branch waits for it", async () => {
  const { greenPull, run } = await aStory(stage);
  const lower = await greenPull({ ...file("a"), draft: true });
  const upper = await greenPull({ ...file("b"), base: lower.record.headBranch });
  await run();
  expect(await upper.view()).toMatchObject({ state: "open", reeveComments: saying("goes first") });
});

test("a code owner's approval does not follow a pull request to another target", async () => {
  const { greenPull, run, wait } = await aStory(stage, {
    [POLICY]: "mode: autonomous",
    CODEOWNERS: "src/b.ts @maintainer\n",
  });
  const lower = await greenPull({ ...file("a"), draft: true });
  const pull = await greenPull({ ...file("b"), base: lower.record.headBranch });
  await pull.review("approve", "maintainer", "LGTM");
  wait(1);
  await pull.edit({ base: "develop" });
  await pull.setCheck("ci", "success");
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("needs the approval of") });
  wait(1);
  await pull.review("approve", "maintainer", "LGTM");
  await run();
  expect(await states(pull)).toEqual(["merged"]);
});

test("two runs never merge into one branch at the same time", async () => {
  const { greenPull, run, tap } = await aStory(stage, {
    [POLICY]: "mode: autonomous\nmerge: {upToDate: false}",
  });
  const pulls = [await greenPull(file("a")), await greenPull(file("b"))];
  let meanwhile;
  tap.before = async ({ isWrite, path }) => {
    if (!isWrite || !path.endsWith("/merge")) return;
    tap.before = async () => {};
    await pulls[0].comment("/reeve hold");
    await run();
    meanwhile = await states(pulls[1]);
  };
  await run();
  expect([meanwhile, await states(pulls[1])]).toEqual([["open"], ["merged"]]);
});

async function aQueuedPull() {
  const story = await aStory(stage);
  await story.repository.protect("develop", { queue: true, checks: ["Agent Review Verdict"] });
  const pull = await story.greenPull();
  await story.run();
  expect(await pull.view()).toMatchObject({ state: "open", isQueued: true });
  return { ...story, pull };
}

test("a merge queue is used, and the verdict is posted on the merge group", async () => {
  const { pull, repository, run } = await aQueuedPull();
  await repository.advanceQueue();
  await run();
  await repository.advanceQueue();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test("a queued pull request whose gate turns false is taken out, and goes back when it is true again", async () => {
  const { pull, run } = await aQueuedPull();
  await pull.comment("/reeve hold");
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", isQueued: false });
  await pull.comment("/reeve unhold");
  await run();
  expect(await pull.view()).toMatchObject({ isQueued: true });
});

test("one that was queued by a call whose answer was lost is taken out too", async () => {
  const { repository, greenPull, run, tap, runKilledAtEachWrite } = await aStory(stage);
  await repository.protect("develop", { queue: true, checks: ["Agent Review Verdict"] });
  const pull = await greenPull();
  await runKilledAtEachWrite(
    () => pull.comment("/reeve hold"),
    ({ body }) => body.includes("enqueuePullRequest"),
  );
  await run();
  expect(tap.writes().some(({ body }) => body.includes("enqueuePullRequest"))).toBe(true);
  expect(await pull.view()).toMatchObject({ state: "open", isQueued: false });
});

test.each([
  ["a draft", (pull, _, isOn) => pull.edit({ draft: isOn })],
  [
    "a broken policy",
    (_, repository, isOn) => repository.commit("main", { [POLICY]: isOn ? "mode: [" : "mode: autonomous" }),
  ],
  ["another with the same head", (pull, _, isOn) => isOn && pull.withSameHead("main")],
])("%s does not hide an objection from a run that has lost the store", async (_name, set) => {
  const { greenPull, command, model, loseStore, repository } = await aStory(stage);
  const run = () => command(["run", repository.slug]);
  const pull = await greenPull();
  model.next(objection());
  await run();
  await set(pull, repository, true);
  await run();
  loseStore();
  await set(pull, repository, false);
  await run();
  await run();
  expect((await pull.view()).state).toBe("open");
});

const manifest = (version, rest = {}) => ({
  "package.json": `${JSON.stringify({ dependencies: { left: version }, ...rest }, null, 2)}\n`,
});
const LANE = "mode: autonomous\ndependencies: {enabled: true}";

test.each([
  [
    "a green minor bump by the bot merges with no model",
    LANE,
    "dependabot[bot]",
    manifest("^1.3.0"),
    "success",
    "merged",
  ],
  ["not while its checks run", LANE, "dependabot[bot]", manifest("^1.3.0"), "pending", "open"],
  ["nor a major bump", LANE, "dependabot[bot]", manifest("^2.0.0"), "success", "open"],
  [
    "nor one that touches source",
    LANE,
    "dependabot[bot]",
    { ...manifest("^1.3.0"), "a.ts": "a();\n" },
    "success",
    "open",
  ],
  ["nor a person with the bot's name", LANE, "dependabot", manifest("^1.3.0"), "success", "open"],
  ["nor with the lane off", "mode: autonomous", "dependabot[bot]", manifest("^1.3.0"), "success", "open"],
])("%s", async (_name, policy, by, files, check, state) => {
  const { greenPull, run, model } = await aStory(stage, { [POLICY]: policy, ...manifest("^1.2.0") });
  const pull = await greenPull({ by, files, title: "Bump left from 1.2.0 to 1.2.1" });
  await pull.setCheck("ci", check);
  await run();
  expect(await pull.view()).toMatchObject({
    state,
    verdict: { state: state === "merged" ? "success" : "pending" },
  });
  expect(model.requests).toEqual([]);
});
