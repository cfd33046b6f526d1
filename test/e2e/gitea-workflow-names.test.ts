import { expect, test } from "vitest";
import { resultOf } from "../../src/pulls/gate/checks.ts";
import { registerRunner } from "../support/gitea/runner.ts";
import { until } from "../support/gitea/until.ts";
import { useGitea } from "../support/gitea/use-gitea.ts";
import { rewriting } from "../support/gitea/versions.ts";

const setUp = useGitea();

const workflow = (name: string, event: string) =>
  `${name && `name: ${name}`}\non: ${event}\njobs:\n  test:\n    runs-on: test\n    steps: [run: "true"]\n`;

/** A pull request on which Gitea has started its jobs. */
async function withWorkflows(files: Record<string, string>, edits = {}, runs = 2) {
  const scene = await setUp(files);
  const { stage, repo, pull, api } = scene;
  await api("PATCH", "", { has_actions: true });
  const runner = await registerRunner(stage.url, stage.cast.maintainer, repo.slug);
  await pull.push({ "a.txt": "three\n", ...edits });
  await until("the runs exist", async () => (await api("GET", "/actions/runs")).total_count === runs);
  const { head } = await pull.view();
  const finish = (result) => until("a job is taken", () => runner.finishNext(result));
  return { ...scene, head, finish };
}

const copies = (name: string, event = "pull_request") => ({
  ".gitea/workflows/a.yml": workflow(name, event),
  ".gitea/workflows/more/b.yaml": workflow(name, event),
});

test("a copied workflow's pass does not hide a failure, and the hold names both files", async () => {
  const { api, head, look, finish } = await withWorkflows(copies("CI"));
  await finish("FAILURE");
  await finish("SUCCESS");
  expect((await api("GET", `/commits/${head}/status`)).state).toBe("success");
  expect((await look()).checks.map(resultOf)).toMatchObject([
    {
      state: "block",
      why: expect.stringContaining("(.gitea/workflows/a.yml, .gitea/workflows/more/b.yaml)"),
      cure: expect.stringContaining("its own `name`"),
    },
  ]);
});

test("nor a job that has yet to run, where the target's workflows have no name", async () => {
  const renamed = { ".gitea/workflows/a.yml": workflow("A", "pull_request_target") };
  const { api, head, look, finish } = await withWorkflows(copies("", "pull_request_target"), renamed);
  await finish("SUCCESS");
  expect((await api("GET", `/commits/${head}/status`)).state).toBe("success");
  expect((await look()).checks).toMatchObject([{ name: "/ test (pull_request_target)", state: "pending" }]);
});

test("a rename lifts it, a folder that does not run is no rival, and the files are read once", async () => {
  const { pull, through, finish } = await withWorkflows(
    { ...copies("CI"), ".github/workflows/a.yml": workflow("CI", "pull_request") },
    { ".gitea/workflows/a.yml": workflow("Lint", "pull_request") },
  );
  await finish("SUCCESS");
  await finish("SUCCESS");
  let reads = 0;
  const { forge } = await through((request) => {
    if (/git\/(trees|blobs)/.test(request.url)) reads++;
    return false;
  });
  for (const _look of [1, 2]) {
    const { checks } = await forge.pulls.snapshot(pull.number);
    expect([checks.map(({ state }) => state), reads]).toEqual([["passed", "passed"], 5]);
  }
});

test("where the server keeps both results, as Gitea 1.27 does, two passes count", async () => {
  const { stage, api, head, pull, through, finish } = await withWorkflows(copies("CI"));
  await finish("SUCCESS");
  await finish("SUCCESS");
  const passes = (await api("GET", `/commits/${head}/statuses`)).filter(({ status }) => status === "success");
  const { forge } = await through(rewriting(stage, /\/status\?.*page=1/, () => ({ statuses: passes })));
  expect((await forge.pulls.snapshot(pull.number)).checks).toMatchObject([{ state: "passed" }]);
});

test.each([
  ["a filter let one start", "{pull_request: {paths: [docs]}}", 1, "passed"],
  ["both started", "pull_request", 2, "pending"],
])("where the runs can be read, as from Gitea 1.26, and %s", async (_name, event, runs, state) => {
  const files = { ...copies("CI"), ".gitea/workflows/a.yml": workflow("CI", event) };
  const { api, pull, look, through, finish } = await withWorkflows(files, {}, runs);
  await finish("SUCCESS");
  expect((await look()).checks).toMatchObject([{ state: "pending" }]);
  const { forge } = await through(async ({ url }, response) => {
    const [route] = /\/actions\/runs.*/.exec(url) ?? [];
    return route ? response.end(JSON.stringify(await api("GET", route))) : false;
  });
  expect((await forge.pulls.snapshot(pull.number)).checks).toMatchObject([{ state }]);
});

const JOB = "runs-on: test, steps: [run: 'true']";
const TWO_JOBS = `a: {name: test, ${JOB}}, b: {name: test, ${JOB}}`;
const TWO_CELLS = `a: {name: "\${{ matrix.task }}", strategy: {matrix: {task: [test], node: [20, 22]}}, ${JOB}}`;
const oneFile = (jobs: string) => ({
  ".gitea/workflows/a.yml": `name: CI\non: pull_request\njobs: {${jobs}}\n`,
});

test("a job's pass does not hide the failure of another with its name in the same file", async () => {
  const { api, head, look, finish } = await withWorkflows(oneFile(TWO_JOBS), {}, 1);
  await finish("FAILURE");
  await finish("SUCCESS");
  // Gitea posts each result once more, so the failure shows for a moment.
  await until("the pass is held", async () =>
    (await look()).checks.map(resultOf).some(({ why }) => why.includes("jobs of .gitea/workflows/a.yml")),
  );
  await until("the server shows a pass", async () => {
    return (await api("GET", `/commits/${head}/status`)).state === "success";
  });
  expect((await look()).checks.map(resultOf)).toMatchObject([{ state: "block" }]);
});

test("cells of a matrix with one name hold it until the statuses show a pass for each", async () => {
  const { look, finish } = await withWorkflows(oneFile(TWO_CELLS), {}, 1);
  await finish("SUCCESS");
  expect((await look()).checks).toMatchObject([{ name: "CI / test (pull_request)", state: "pending" }]);
  await finish("SUCCESS");
  expect((await look()).checks).toMatchObject([{ state: "passed" }]);
});
