import { describe, expect, test } from "vitest";
import { aChange, aPatch } from "../../../../test/support/changes.ts";
import { linesHit, VIEWS } from "../../../../test/support/rule-hits.ts";
import { workflowCheckout } from "./checkout.ts";
import { workflowInjection } from "./injection.ts";
import { workflowPermissions } from "./permissions.ts";

const PATH = ".github/workflows/ci.yml";
const TITLE = "${{ github.event.issue.title }}";
const HEAD = "${{ github.event.pull_request.head.sha }}";

/** The steps start at line 6. */
const workflow = (steps, on = "issues") =>
  `on: ${on}\njobs:\n  build:\n    runs-on: linux\n    steps:\n${steps.replace(/^/gm, "      ")}\n`;
const withStep = (step, on) => [workflow("- run: make", on), workflow(`${step}\n- run: make`, on)];
const checkout = (ref) => `- uses: actions/checkout@v4\n  with:\n    ref: ${ref}`;

describe.each(VIEWS)("with %s", (_view, make) => {
  test.each([
    [`- run: echo "${TITLE}"`, [6]],
    [`- run: echo "Title: ${TITLE}"`, [6]],
    [`- run: |\n    make\n    echo ${TITLE}`, [8]],
    [`- run: >-\n    make\n    ${TITLE}`, [8]],
    ["- run: echo ${{ github['event']['comment']['body'] }}", [6]],
    ["- run: echo ${{ toJSON(github.event) }}", [6]],
    ["- run: echo ${{ format('{{{0}}}', GitHub.head_ref) }}", [6]],
    ["- run: echo ${{ github.event.commits[0].message }}", [6]],
    [`- env:\n    T: ${TITLE}\n  run: echo \${{ env.T }}`, [8]],
    [`- uses: actions/github-script@v7\n  with:\n    script: log("${TITLE}")`, [8]],
    [`- env:\n    T: ${TITLE}\n  run: echo "$T"`, []],
    [`- name: ${TITLE}\n  uses: a/b@v1\n  with:\n    body: ${TITLE}`, []],
    ["- run: echo ${{ github.event.issue.number }} ${{ github.sha }} ${{ env.OTHER }}", []],
    ["- run: echo ${{ contains(github.event.issue.title, 'x') }} ${{ github.head_ref == 'x' }}", []],
  ])("injection: %j", async (step, lines) => {
    expect(await linesHit(workflowInjection, make({ [PATH]: withStep(step) }))).toEqual(lines);
  });

  test.each([
    ["a script", "- run: |", "echo step", [13]],
    ["a comment's text", "- with:\n   body: |", "Thank you for", []],
  ])("injection far down %s", async (_name, opening, words, lines) => {
    const block = `${opening}${`\n    ${words} this`.repeat(6)}`;
    const edit = [workflow(block), workflow(`${block}\n    ${words} ${TITLE}`)];
    expect(await linesHit(workflowInjection, make({ [PATH]: edit }))).toEqual(lines);
  });

  test.each([
    [".gitea/workflows/a.yaml", [6]],
    ["tools/action.yml", [6]],
    ["docs/example.yml", []],
  ])("injection in %s", async (path, lines) => {
    expect(await linesHit(workflowInjection, make({ [path]: workflow(`- run: echo ${TITLE}`) }))).toEqual(
      lines,
    );
  });

  test.each([
    ["pull_request_target", checkout(HEAD), [8]],
    ["[push, pull_request_target]", checkout("refs/pull/${{ github.event.number }}/merge"), [8]],
    ["{ workflow_run: { types: [completed] } }", checkout("${{ github.event.workflow_run.head_sha }}"), [8]],
    ["pull_request_target", "- run: gh pr checkout 1", [6]],
    ["pull_request_target", "- run: |\n    git fetch origin pull/$N/head:pr\n    git checkout pr", [8]],
    ["pull_request_target", `- env:\n    SHA: ${HEAD}\n  run: git checkout "$SHA"`, [8]],
    ["pull_request_target", `- run: git fetch origin ${HEAD}`, []],
    ["pull_request_target", checkout("${{ github.event.pull_request.base.sha }}"), []],
    ["pull_request", checkout(HEAD), []],
  ])("checkout on %s: %j", async (on, step, lines) => {
    expect(await linesHit(workflowCheckout, make({ [PATH]: workflow(step, on) }))).toEqual(lines);
  });

  const top = (block) => `on: push\n${block}jobs:\n  a:\n    runs-on: linux\n`;
  const scopes = (...lines) => top(`permissions:\n${lines.map((line) => `  ${line}\n`).join("")}`);
  const reads = ["actions: read", "checks: read", "issues: read", "pages: read"];
  test.each([
    ["read to write", scopes("contents: read"), scopes("contents: write"), [3]],
    ["far down the block", scopes(...reads), scopes(...reads, "id-token: write"), [7]],
    ["write-all", top("permissions: read-all\n"), top("permissions: write-all\n"), [2]],
    ["a flow map", top("permissions: {}\n"), top("permissions: { issues: write }\n"), [2]],
    [
      "a job's own block",
      scopes("contents: read"),
      `${scopes("contents: read")}    permissions: write-all\n`,
      [7],
    ],
    ["a new workflow", null, scopes("contents: write"), [3]],
    ["a new workflow that reads", null, scopes("contents: read"), []],
    ["a new workflow with no block", null, top(""), []],
    ["write to read", scopes("contents: write"), scopes("contents: read"), []],
    ["write-all to one scope", top("permissions: write-all\n"), scopes("contents: write"), []],
    ["a new read scope", scopes("contents: write"), scopes("contents: write", "issues: read"), []],
    ["a move to the job", scopes("issues: write"), `${top("")}    permissions:\n      issues: write\n`, []],
    ["a removed block", scopes("contents: read"), top(""), [expect.any(Number)]],
  ])("permissions: %s", async (_name, before, after, lines) => {
    expect(await linesHit(workflowPermissions, make({ [PATH]: [before, after] }))).toEqual(lines);
  });
});

test("a trigger made privileged over an old checkout is reported at the trigger", async () => {
  const edit = ["pull_request", "pull_request_target"].map((on) => workflow(checkout(HEAD), on));
  expect(await linesHit(workflowCheckout, aChange({ [PATH]: edit }))).toEqual([1]);
});

test("a checkout under a trigger that no hunk shows takes the whole file to find", async () => {
  const edit = withStep(checkout(HEAD), "pull_request_target");
  expect(await linesHit(workflowCheckout, aChange({ [PATH]: edit }))).toEqual([8]);
  expect(await linesHit(workflowCheckout, aPatch({ [PATH]: edit }))).toEqual([]);
});

test("an old injection is not blamed on a change beside it", async () => {
  const step = `- run: echo ${TITLE}`;
  const edit = [workflow(step), workflow(`- run: make\n${step}`)];
  expect(await linesHit(workflowInjection, aChange({ [PATH]: edit }))).toEqual([]);
});

test("a script reached through an alias is read", async () => {
  const text = workflow(`- name: &it echo ${TITLE}\n  run: *it`);
  expect(await linesHit(workflowInjection, aChange({ [PATH]: text }))).toEqual([6]);
});

test.each([
  ["lead in a circle", "a: &a {<<: *a}\n"],
  [
    "multiply",
    `a0: &a0 x\n${[1, 2, 3, 4, 5, 6].map((n) => `a${n}: &a${n} [${`*a${n - 1},`.repeat(9)}]\n`).join("")}`,
  ],
])("aliases that %s hide no script behind them", async (_name, aliases) => {
  const text = aliases + workflow(`- name: &it echo ${TITLE}\n  run: *it`);
  expect(await linesHit(workflowInjection, aChange({ [PATH]: text }))).toEqual([1]);
});
