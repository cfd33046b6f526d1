import { afterAll, beforeAll, expect, test } from "vitest";
import { startGitHubStage } from "../support/github/stage.ts";
import { aStory, POLICY } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage({ as: "token" });
});
afterAll(() => stage.stop());

const file = (name) => ({ files: { [`src/${name}.ts`]: `${name}();\n` }, title: `Add ${name}` });
const states = (pulls) => Promise.all(pulls.map(async (pull) => (await pull.view()).state));
const said = async (pull) => (await pull.view()).reeveComments.join("\n\n");

async function aTrainStory(names: string[], merge = "train: {}") {
  const story = await aStory(stage, { [POLICY]: `mode: autonomous\nmerge: {${merge}}\n` });
  const { repository, run } = story;
  const { branches } = await repository.forge();
  const pulls = [];
  for (const name of names) pulls.push(await story.greenPull(file(name)));
  const trains = () => branches.list("reeve/train-");
  /** CI reports on the one train, which fails if it holds src/bad.ts, and Reeve makes a pass. */
  async function runCi() {
    const [train, ...others] = await trains();
    expect(others).toEqual([]);
    await repository.setCheck(
      train,
      "ci",
      (await repository.read(train, "src/bad.ts")) ? "failure" : "success",
    );
    await run();
  }
  return { ...story, pulls, trains, runCi, branches };
}

test("ready pull requests are tested together, and land in order on the tree that passed", async () => {
  const { pulls, run, runCi, trains, branches, tap } = await aTrainStory(["a", "b", "c"], "train: {size: 2}");
  await run(0, "--dry-run");
  expect(tap.writes()).toEqual([]);
  await run();
  expect(await said(pulls[1])).toContain("number 2 of 2 in a train that CI is testing");
  expect(await said(pulls[2])).toContain("number 1 in line for a train");
  const tested = await branches.tip((await trains())[0]);
  await runCi();
  expect(await states(pulls)).toEqual(["merged", "merged", "open"]);
  expect((await branches.tip("develop")).tree).toBe(tested.tree);
  await runCi();
  expect(await states(pulls)).toEqual(["merged", "merged", "merged"]);
  expect(await trains()).toEqual([]);
});

test("the culprit is told once, the rest land, and a maintainer can let it board again", async () => {
  const { pulls, run, runCi, trains } = await aTrainStory(["a", "bad", "c"]);
  await run();
  while ((await trains()).length > 0) await runCi();
  expect(await states(pulls)).toEqual(["merged", "open", "merged"]);
  expect((await pulls[1].view()).reeveComments).toEqual([
    expect.stringContaining("The check ci failed when this change alone was merged onto develop"),
    expect.stringContaining("taken off the merge train"),
  ]);
  await pulls[1].comment("/reeve retry");
  await run();
  expect(await trains()).toHaveLength(1);
});

test("of two that conflict, the later stays behind, and a sensitive path travels alone", async () => {
  const { greenPull, run, runCi, trains, repository } = await aTrainStory([]);
  const pulls = [
    await greenPull(file("a")),
    await greenPull({ files: { "src/a.ts": "other();\n" }, title: "Add another" }),
    await greenPull({ files: { ".github/workflows/ci.yml": "on: push\n" }, title: "Change CI" }),
    await greenPull(file("b")),
  ];
  await run();
  await pulls[2].comment("/reeve approve");
  await run();
  expect(await said(pulls[1])).toContain("so it waits for the next train");
  await runCi();
  expect(await states(pulls)).toEqual(["merged", "open", "open", "merged"]);
  expect(await said(pulls[2])).toContain("It is alone in a train");
  expect(await repository.read((await trains())[0], "src/a.ts")).toBe("a();\n");
});

test("a hold in the middle of a landing is told, and the rest is tested anew", async () => {
  const { pulls, run, runCi, tap } = await aTrainStory(["a", "b", "c"]);
  await run();
  tap.after = async ({ isWrite }) => {
    if (!isWrite || (await pulls[0].view()).state !== "merged") return;
    tap.after = async () => {};
    await pulls[1].comment("/reeve hold");
  };
  await runCi();
  expect(await states(pulls)).toEqual(["merged", "open", "open"]);
  expect(await said(pulls[0])).toContain("`develop` is untested as it stands");
  await runCi();
  expect(await states(pulls)).toEqual(["merged", "open", "merged"]);
});

test("a merge that gives another tree stops all merging until a maintainer acknowledges it", async () => {
  const { pulls, run, runCi, trains, tap, repository } = await aTrainStory(["a", "b"]);
  await run();
  tap.before = async ({ isWrite, path, body }) => {
    if (!isWrite || !/mergePullRequest|\/merge\b/.test(`${path} ${body}`)) return;
    tap.before = async () => {};
    await repository.commit("develop", { "src/other.ts": "other();\n" });
  };
  await runCi();
  expect(await states(pulls)).toEqual(["merged", "open"]);
  expect(await said(pulls[0])).toContain("Reeve has stopped merging into `develop`");
  expect(await said(pulls[1])).toContain("did not give the tree that was tested");
  expect(await trains()).toEqual([]);
  await pulls[1].comment("/reeve acknowledge");
  await run();
  await run();
  await runCi();
  expect(await states(pulls)).toEqual(["merged", "merged"]);
});

test("a fork waits for approval, silence ends in one at a time, and doctor says why", async () => {
  const { greenPull, run, trains, wait, command, repository } = await aTrainStory([]);
  const fork = await greenPull({ ...file("a"), by: "stranger" });
  await run();
  await fork.comment("/reeve review");
  await run();
  expect(await said(fork)).toContain("would run with the repository's secrets");
  expect(await trains()).toEqual([]);
  await fork.review("approve");
  await run();
  expect(await trains()).toHaveLength(1);
  await repository.commit("develop", { "src/other.ts": "other();\n" });
  await run();
  wait(61);
  await run();
  expect(await trains()).toEqual([]);
  expect(await said(fork)).toContain("CI has not tested it with develop as it is now");
  expect((await command(["doctor", repository.slug])).stdout).toContain(
    "no result from ci within 60 minutes",
  );
});

test("a build that keeps failing ends in one at a time", async () => {
  const { pulls, run, wait, tap, command, repository } = await aTrainStory(["a"]);
  tap.before = async ({ path }) => (path.endsWith("/merges") ? { status: 502, message: "Down" } : undefined);
  await command(["run", repository.slug]);
  expect(await states(pulls)).toEqual(["open"]);
  wait(61);
  await run();
  expect(await states(pulls)).toEqual(["merged"]);
});

test("where protection wants branches up to date, no train is built, and doctor says why", async () => {
  const { pulls, run, trains, repository, command } = await aTrainStory(["a"]);
  await repository.protect("develop", { checks: ["ci"], upToDate: true });
  await run();
  expect([await states(pulls), await trains()]).toEqual([["merged"], []]);
  expect((await command(["doctor", repository.slug])).stdout).toContain("into develop go one at a time");
});

test("old branches go after the store is lost, and after the key is taken out", async () => {
  const { run, trains, loseStore, pulls, repository } = await aTrainStory(["a"]);
  await run();
  loseStore();
  await run();
  expect(await trains()).toEqual([]);
  await pulls[0].comment("/reeve acknowledge");
  await run();
  expect(await trains()).toHaveLength(1);
  await repository.commit("main", { [POLICY]: "mode: autonomous\n" });
  await run();
  expect(await trains()).toEqual([]);
});
