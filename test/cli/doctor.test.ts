import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { newStateKey } from "../../src/adapters/store/git-ref/key.ts";
import { workflowText } from "../../src/app/setup/init/workflow.ts";
import { reeve } from "../support/cli.ts";
import { aFolder } from "../support/git.ts";
import { failure } from "../support/github/fake.ts";
import { aGitHub } from "../support/github/fixture.ts";
import { refFaults } from "../support/github/refs.ts";
import { httpError, startScriptedModel } from "../support/scripted-model.ts";

const VERDICT = "Agent Review Verdict";
const CI = { ".github/workflows/ci.yml": "on: pull_request\n" };

async function aPatient({ policy = {}, files = CI, as = "token" } = {}) {
  const text = JSON.stringify({ mode: "autonomous", merge: { branches: ["main"] }, ...policy });
  const github = await aGitHub({ as, base: { "a.txt": "one\n", ".github/reeve.yml": text, ...files } });
  const model = await startScriptedModel();
  onTestFinished(() => model.stop());
  const cwd = aFolder();
  const env = { ...github.repo.env(), ...model.env(), REEVE_STORE: join(cwd, "reeve.db") };
  const run = (...flags) => reeve(["doctor", github.repo.slug, ...flags], { env, cwd });
  async function examine() {
    const { code, json, stderr } = await run("--json");
    const { checks, canMerge } = json();
    const said = (state) =>
      checks.filter((note) => note.state === state).map((note) => `${note.check}: ${note.message}`);
    expect(checks.filter(({ state, cure }) => state === "fault" && !cure)).toEqual([]);
    const writes = github.fake.requests.filter(({ isWrite }) => isWrite);
    const isProving = stderr.includes("Writing refs/reeve/scratch-");
    expect(writes.filter(({ operation }) => !(isProving && /^(git\/|graphql)/.test(operation)))).toEqual([]);
    expect([...github.repo.record.refs.keys()]).toEqual([]);
    return {
      code,
      canMerge,
      faults: said("fault"),
      warnings: said("warning").join("\n"),
      skipped: said("skipped"),
    };
  }
  return { ...github, model, env, run, examine };
}

const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));
const merging = (settings) => ({ merge: { branches: ["main"], ...settings } });
const onlyWorkflow = (on) => ({ files: { ".github/workflows/ci.yml": `on: ${on}` } });

/** With the workflow that `init` writes, after one edit. */
function hosted(from = "", to = "") {
  const options = { action: "acme/reeve@v1", modelKey: "KEY", allowsPullRequestTarget: true };
  const text = workflowText({ ...options, ciWorkflows: ["C++"] });
  expect(text).toContain(from);
  const ci = "name: C++\non: pull_request\n";
  return { files: { ".github/workflows/ci.yml": ci, ".github/workflows/reeve.yml": text.replace(from, to) } };
}

test.each(["token", "app"])("a sound set-up on a %s is healthy, for one small review", async (as) => {
  const { examine, model } = await aPatient({ as });
  expect(await examine()).toMatchObject({ code: 0, canMerge: true, faults: [], skipped: [] });
  expect([model.requests.length, model.reviews.length]).toEqual([2, 2]);
});

test.each([
  ["no allowed branch exists", { policy: { merge: { branches: ["trunk", "m*"] } } }, /no branch that exists/],
  ["there is no CI", { files: {} }, /No CI/],
  ["only a deployment runs", onlyWorkflow("{ push: { branches: [main] } }"), /No CI/],
  ["only a release runs", onlyWorkflow("{ push: { tags: [v*] }, merge_group: }"), /No CI/],
  ["only Gitea would run it", { files: { ".gitea/workflows/ci.yml": "on: pull_request" } }, /No CI/],
  [
    "the policy requires Reeve's job",
    { ...hosted(), policy: merging({ requiredChecks: ["reeve"] }) },
    /own job/,
  ],
  ["the day's cap is 0", { policy: merging({ maxPerDay: 0 }) }, /merge\.maxPerDay/],
  ["the budget is 0", { policy: { budget: { callsPerDay: 0 } } }, /budget\.callsPerDay/],
])("nothing could merge if %s", async (_name, setting, fault) => {
  expect(await (await aPatient(setting)).examine()).toMatchObject({
    code: 1,
    canMerge: false,
    faults: like(fault),
  });
});

test.each([
  ["as it was written", hosted()],
  ["on a push to the default branch", hosted("  status:", "  push: { branches: [main] }")],
  ["with CI on every branch but one", onlyWorkflow("{ push: { branches-ignore: [pages] } }")],
  ["with CI on a glob of branches", onlyWorkflow("{ push: { branches: ['**'] } }")],
])("a workflow is sound %s", async (_name, setting) => {
  expect(await (await aPatient(setting)).examine()).toMatchObject({
    code: 0,
    canMerge: true,
    warnings: expect.not.stringContaining("workflow:"),
  });
});

test.each([
  ["  status:", "  pull_request_review:", /runs on pull_request_review/],
  ["  status:", "  push:", /runs on push/],
  ["    name: reeve", "    name: Steward", /wait for its own job/],
  ["contents: write", "contents: read", /contents: write/],
  ["permissions: {}", "permissions: {", /no step that runs Reeve/],
])("a workflow with %j changed to %j is a fault", async (from, to, fault) => {
  expect(await (await aPatient(hosted(from, to))).examine()).toMatchObject({
    code: 1,
    canMerge: false,
    faults: like(fault, /^merging/),
  });
});

test.each([
  ["workflows: [", "workflows: [Old] # ", true, /end of C\+\+/],
  ["  schedule:", "  repository_dispatch:", true, /no schedule/],
  ["          # The rest", "          dry-run: true #", false, /dry run/],
])("a workflow with %j changed to %j gets a warning", async (from, to, canMerge, warning) => {
  expect(await (await aPatient(hosted(from, to))).examine()).toMatchObject({
    code: 0,
    canMerge,
    warnings: expect.stringMatching(warning),
  });
});

test("a branch that requires Reeve's own job can take no merge from it", async () => {
  const { examine, repo } = await aPatient(hosted());
  await repo.protect("main", { checks: ["reeve"] });
  expect(await examine()).toMatchObject({ canMerge: false, faults: like(/main requires Reeve's own job/) });
});

test("CI that has no file shows in a pull request's checks", async () => {
  const { examine, pr } = await aPatient({ files: {} });
  await pr.setCheck("build", "success");
  expect(await examine()).toMatchObject({ code: 0, canMerge: true });
});

test("with no pull request open, CI that has no file shows in one that has merged", async () => {
  const { examine, pr } = await aPatient({ files: {} });
  await pr.setCheck("build", "success");
  await pr.merge();
  expect(await examine()).toMatchObject({ code: 0, canMerge: true });
});

test.each([
  ["a check on the default branch is CI", "build", {}, true],
  ["Reeve's own verdict is no CI", VERDICT, {}, null],
  ["CI is unknown if nothing shows it", undefined, {}, null],
  ["nothing need show CI if there is to be none", undefined, { noCi: true }, true],
])("before the first pull request, %s", async (_name, check, settings, canMerge) => {
  const { stage, env } = await aPatient();
  const policy = JSON.stringify({ mode: "autonomous", ...merging(settings) });
  const fresh = await stage.createRepository({ ".github/reeve.yml": policy });
  if (check) await fresh.setCheck("main", check, "success");
  await fresh.commit("main", { "a.txt": "CI has yet to report on this.\n" });
  const run = (...flags) => reeve(["doctor", fresh.slug, ...flags], { env, cwd: aFolder() });
  const { code, stdout } = await run();
  expect([code, stdout.includes("could ever merge"), stdout.includes("is unknown")]).toEqual([
    0,
    false,
    canMerge === null,
  ]);
  expect((await run("--json")).json().canMerge).toBe(canMerge);
});

test("checks on the default branch alone leave open whether pull requests get any", async () => {
  const { examine, repo } = await aPatient({ files: {} });
  await repo.setCheck("main", "deploy", "success");
  expect(await examine()).toMatchObject({ code: 0, canMerge: null });
});

test("each glob that does nothing is named, with what may have been meant", async () => {
  const { run } = await aPatient({
    files: {
      ...CI,
      "docs/a.md": "a",
      "app/(admin)/a.ts": "a",
      "db/a.sql": "a",
      ".gitmodules": "\tpath = lib/x\n",
    },
    policy: {
      review: {
        ignore: ["docs/", "app/(admin)/**", "**/*.md", "!docs/b.md"],
        instructions: { "*.sql": "Look." },
      },
      rules: { secret: { paths: ["!db/"] } },
      merge: {
        branches: ["main", "m*", "!relase/**"],
        sensitivePaths: ["biling/", "app/(admin)", "lib/x", "!.github/**"],
      },
    },
  });
  const { checks, healthy } = (await run("--json")).json();
  const warned = checks.filter(({ check, state }) => check === "policy" && state === "warning");
  expect([healthy, warned.map(({ message, cure }) => `${message} ${cure}`)]).toEqual([
    true,
    [
      "`merge.sensitivePaths`: `biling/` matches no file. Correct it",
      "`review.ignore`: `docs/` matches no file. Did you mean `docs/**`?",
      "Did you mean `app/\\(admin\\)/**`?",
      "`!docs/b.md` takes no file away",
      "Did you mean `**/*.sql`?",
      "`rules.secret.paths`: `!db/` takes no file away. Did you mean `!db/**`?",
      "`m*` matches no branch. main counts only when named in full",
      "`!relase/**` matches no branch",
    ].map((text) => expect.stringContaining(text)),
  ]);
});

test.each([
  [{ CODEOWNERS: "# Owners\n\n*.txt @a\n", "vendor/x/CODEOWNERS": "* @b" }, []],
  [{ ".gitea/CODEOWNERS": ".* @a" }, [/GitHub ignores \.gitea\/CODEOWNERS.*reads it all the same/]],
  [{ ".github/codeowners": "* @a" }, [/ignores \.github\/codeowners/]],
  [
    { ".github/CODEOWNERS": "* @a", CODEOWNERS: "* @b" },
    [/ignores CODEOWNERS, since it reads \.github.*So does Reeve/],
  ],
  [
    { CODEOWNERS: "\n*.txt a\n!a.txt\n/biling/ @a\n" },
    [/lines 2, 3: GitHub skips/, /line 4: .*matches no file/],
  ],
])("CODEOWNERS as %j", async (files, warnings) => {
  const { examine } = await aPatient({ files: { ...CI, ...files } });
  const said = (await examine()).warnings.split("\n").filter((warning) => warning.startsWith("policy"));
  expect(said).toEqual(like(...warnings));
});

test("a mode that does not merge is said, and is no fault", async () => {
  const { code, stdout } = await (await aPatient({ policy: { mode: "assist" } })).run();
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/mode is assist, in which.*nothing could ever merge/s),
  ]);
});

test.each([
  [1, false, false],
  [1, true, true],
  [2, true, false],
])("%i required approvals, approving %s: can merge is %s", async (approvals, approve, canMerge) => {
  const { examine, repo } = await aPatient({ policy: { abilities: { approve } } });
  await repo.protect("main", { approvals });
  expect(await examine()).toMatchObject({ code: 0, canMerge });
});

test("a verdict that is required of another App, and a method that is switched off", async () => {
  const { examine, repo } = await aPatient();
  await repo.protect("main", { ruleset: [{ context: VERDICT, integrationId: 99 }] });
  repo.record.mergeMethods = ["rebase"];
  expect(await examine()).toMatchObject({ canMerge: false, faults: like(/method squash/, /from an App/) });
});

test("it goes on after each fault", async () => {
  const { examine, repo, world, model, env } = await aPatient({
    policy: { issues: { onlyLabels: ["help"] } },
  });
  await repo.createLabels(["reeve:paused"]);
  repo.record.access.delete(world.user("reeve-bot"));
  model.always(httpError(401));
  env.REEVE_STORE = "mysql://nowhere";
  const { code, faults } = await examine();
  expect([code, faults.slice(0, 5)]).toEqual([
    1,
    like(/^token.*cannot write/, /^model/, /^store/, /^labels/, /^pause/),
  ]);
});

test.each([
  ["repo, workflow", []],
  ["public_repo", []],
  ["", like(/lacks the scope repo/, /^merging/)],
])("a classic token with the scopes %j", async (scopes, faults) => {
  const { examine, fake } = await aPatient();
  fake.intercept(
    "repos/get",
    (proceed) =>
      new Response(proceed().body, {
        headers: { "content-type": "application/json", "x-oauth-scopes": scopes },
      }),
  );
  expect(await examine()).toMatchObject({ faults, warnings: expect.not.stringContaining("does not tell") });
});

test("a token that can read neither check runs nor Actions", async () => {
  const { examine, fake } = await aPatient({ as: "fine-grained" });
  delete fake.grants.permissions.actions;
  expect(await examine()).toMatchObject({
    canMerge: false,
    faults: like(/cannot read Actions/, /^merging/),
  });
});

test("an App that lacks a permission", async () => {
  const { examine, fake } = await aPatient({ as: "app" });
  const narrowed = async (proceed) => {
    const installation = await proceed().json();
    return Response.json({ ...installation, permissions: { ...installation.permissions, contents: "read" } });
  };
  fake.intercept("apps/get-repo-installation", narrowed, 2);
  expect((await examine()).faults).toEqual(like(/contents: write/, /^merging/));
});

test("a faulty policy leaves open whether anything could merge", async () => {
  const { examine } = await aPatient({ policy: { mode: "eager" } });
  expect(await examine()).toMatchObject({
    code: 1,
    canMerge: null,
    faults: like(/^policy: \.github\/reeve\.yml:1/),
  });
});

test("a git ref is checked on a scratch ref, and the state is not written", async () => {
  const { examine, env, run, world } = await aPatient();
  env.REEVE_STORE = "git-ref";
  expect((await examine()).faults).toEqual(like(/^store: REEVE_STATE_KEY/));
  env.REEVE_STATE_KEY = newStateKey();
  expect((await examine()).faults).toEqual([]);
  expect((await run()).stdout).toContain("Compare-and-swap holds");
  world.withheld.add("contents");
  expect((await examine()).faults).toEqual(like(/^store: .* not proven.*contents=write/));
});

test("where a workflow keeps the state, a swap that does not hold is a fault, and one untested a warning", async () => {
  const { examine, world, repo } = await aPatient(hosted());
  refFaults.set(repo.record, "ignores beforeOid");
  expect(await examine()).toMatchObject({ code: 1, canMerge: null, faults: like(/^store: .*stale write/) });
  world.withheld.add("contents");
  expect(await examine()).toMatchObject({ code: 0, warnings: expect.stringContaining("not proven") });
});

test("a scratch ref that cannot be removed is named", async () => {
  const { run, fake, repo } = await aPatient(hosted());
  fake.intercept("git/delete-ref", () => failure(502, "Bad gateway"));
  const { stdout } = await run("--json");
  expect(stdout).toContain(`-X DELETE repos/${repo.slug}/git/${[...repo.record.refs.keys()][0]}`);
});

test("with nothing set up, it says what is missing and what it could not check", async () => {
  const { code, stdout } = await reeve(["doctor"], { cwd: aFolder(), env: { REEVE_STORE: "reeve.db" } });
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/fault +token.*fault +model.*ok +store.*skipped +merging/s),
  ]);
});

test("a model with no known price is a warning that says how to set one", async () => {
  const { run, env } = await aPatient();
  expect((await run()).stdout).toMatch(/\$5 in and \$30 out.*REEVE_MODEL_PRICE=0,0/s);
  env.REEVE_MODEL_PRICE = "0,0";
  expect((await run()).stdout).not.toContain("price");
});
