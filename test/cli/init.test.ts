import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { parseStateKey } from "../../src/adapters/store/git-ref/key.ts";
import { WorkingTree } from "../../src/app/setup/working-tree.ts";
import { RepositoryFiles } from "../../src/policy/load.ts";
import { reeve } from "../support/cli.ts";
import { aFolder, aRepository } from "../support/git.ts";
import { aGitHub } from "../support/github/fixture.ts";

const ACTION = ["--action", "acme/reeve@v1"];
const WORKFLOW = ".github/workflows/reeve.yml";
const KEY = /[\w+/]{43}=/;

function aProject(files = {}, remote = undefined) {
  const repository = aRepository({ "src/a.txt": "one\n", ...files });
  if (remote) repository.git("remote", "add", "origin", remote);
  const { root, git } = repository;
  const own = () => new RepositoryFiles(new WorkingTree(root));
  return {
    ...repository,
    run: (args, env = {}) => reeve(args, { cwd: join(root, "src"), env }),
    read: (path) => readFileSync(join(root, path), "utf8"),
    changed: () =>
      git("status", "--porcelain", "-uall")
        .split("\n")
        .filter(Boolean)
        .map((line) => line.slice(3)),
    policy: () => own().policy(),
    scope: async () => (await own().guidance(await own().policy())).scope,
  };
}

describe("init", () => {
  test("with no terminal and no flags, lets Reeve merge nothing and invents no action", async () => {
    const { run, changed, policy } = aProject();
    const { code, stdout } = await run(["init"]);
    expect([code, changed()]).toEqual([0, [".github/reeve.yml", "SCOPE.md"]]);
    expect(await policy()).toMatchObject({ mode: "assist", merge: { branches: [], noCi: false } });
    expect(stdout).toContain("reeve init --action");
    expect(stdout).not.toMatch(KEY);
  });

  test("follows its flags, and shows a key that it writes nowhere", async () => {
    const { run, read, changed, policy } = aProject({
      ".github/workflows/ci.yml": "name: Tests\non: [pull_request]\n",
      ".github/workflows/nightly.yml": "name: Nightly\non:\n  schedule: []\n",
    });
    const flags = [
      "--mode",
      "autonomous",
      "--merge-into",
      "main, {a,b}/*",
      "--merge-into",
      "2024",
      "--templates",
    ];
    const { stdout } = await run(["init", ...ACTION, ...flags], { OPENAI_API_KEY: "dummy" });
    expect(await policy()).toMatchObject({
      mode: "autonomous",
      merge: { branches: ["main", "{a,b}/*", "2024"] },
    });
    expect(parse(read(WORKFLOW)).on.workflow_run.workflows).toEqual(["Tests"]);
    expect(read(WORKFLOW)).toContain("secrets.OPENAI_API_KEY");
    const [key] = KEY.exec(stdout);
    expect(parseStateKey(key)).toHaveLength(32);
    expect(changed()).toHaveLength(6);
    expect(changed().filter((path) => read(path).includes(key))).toEqual([]);
    expect(stdout).toMatch(/gh secret set REEVE_STATE_KEY.*forks/s);
    expect((await run(["config", "check"])).code).toBe(0);
  });

  test.each([[[]], [["--force"]]])(
    "a second run with %j changes nothing, and makes no key",
    async (flags) => {
      const { run, commit, changed } = aProject();
      await run(["init", ...ACTION, "--templates"]);
      commit();
      const { code, stdout } = await run(["init", ...ACTION, "--templates", ...flags]);
      expect([code, changed()]).toEqual([0, []]);
      expect(stdout).not.toMatch(KEY);
    },
  );

  test("keeps files of any spelling until it is forced", async () => {
    const files = { ".gitea/Reeve.yaml": "mode: shadow\n", "scope.md": "No themes.\n" };
    const { run, changed, policy } = aProject(files);
    expect((await run(["init"])).stdout).toMatch(/kept +\.gitea\/Reeve\.yaml/);
    expect(changed()).toEqual([]);
    await run(["init", "--force"]);
    expect([changed(), (await policy()).mode]).toEqual([Object.keys(files), "assist"]);
  });

  const [CI, POLICY] = [".github/workflows/ci.yml", ".github/reeve.yml"];
  const AUTONOMOUS = ["--mode", "autonomous"];
  test.each([
    ["autonomous mode", AUTONOMOUS, {}, [true, true]],
    ["an autonomous policy that it keeps", [], { [POLICY]: "mode: autonomous" }, [true, true]],
    ["a merge queue", AUTONOMOUS, { [CI]: "on: [pull_request, merge_group]" }, [true, false]],
    ["assist mode", [], {}, [false, false]],
    ["no CI", [...AUTONOMOUS, "--without-ci"], {}, [false, false]],
    ["upToDate off", [], { [POLICY]: "{ mode: autonomous, merge: { upToDate: false } }" }, [false, false]],
  ])("names the ways past the job's token that fit %s", async (_name, flags, files, said) => {
    const { stdout } = await aProject(files).run(["init", ...ACTION, ...flags]);
    const ways = [/REEVE_APP_PRIVATE_KEY.*REEVE_TOKEN/, /upToDate: false.*break the target/];
    expect(ways.map((way) => way.test(stdout))).toEqual(said);
    expect(stdout).toMatch(/720 runs a month.*2,000 minutes/);
  });

  const usesKey = `state-key: "$\{{ secrets.REEVE_STATE_KEY }}"`;
  test.each([
    [
      "only reads the state",
      `{ copy: { steps: [{ run: reeve store copy, env: { ${usesKey} } }] } }`,
      [WORKFLOW],
    ],
    ["has other jobs too", `{ test: {}, reeve: { steps: [{ uses: a/b@v1, with: { ${usesKey} } }] } }`, []],
  ])("--force spares a workflow that %s", async (_name, jobs, written) => {
    const { run, changed } = aProject({ ".github/workflows/other.yml": `on: schedule\njobs: ${jobs}\n` });
    await run(["init", ...ACTION, "--force"]);
    expect(changed().filter((path) => path.includes("workflows"))).toEqual(written);
  });

  test("makes no key for a repository that has state already", async () => {
    const { repo, stage } = await aGitHub();
    const { run } = aProject({}, `${stage.url}/${repo.slug}.git`);
    await (await repo.forge()).stateRef.swap(undefined, "sealed");
    const { stdout } = await run(["init", ...ACTION], repo.env());
    expect(stdout).toContain("Keep the secret REEVE_STATE_KEY");
    expect(stdout).not.toMatch(KEY);
  });

  test.each([
    [
      "a folded value",
      "env:\n  ALLOWED_NON_WRITE_USERS: >-\n    user-a,\n    user-b\n",
      ["user-a", "user-b"],
    ],
    ["a step's input", "jobs: { a: { steps: [{ with: { allowed_non_write_users: user-a } }] } }", ["user-a"]],
    ["a default", "env:\n  ALLOWED_NON_WRITE_USERS: ${{ vars.USERS || 'user-a' }}\n", []],
    [
      "a script",
      "jobs:\n  a:\n    steps:\n      - run: |\n          ALLOWED_NON_WRITE_USERS: is unset\n",
      [],
    ],
  ])("reads the allowed users in a workflow rightly: %s", async (_name, text, allow) => {
    const { run, policy } = aProject({ ".github/workflows/review.yml": `on: push\n${text}` });
    await run(["init"]);
    expect((await policy()).admission.allow).toEqual(allow);
  });

  test("names the workflows and labeler files that it cannot read, and goes on", async () => {
    const { run } = aProject({
      ".github/workflows/tabs.yml": "on:\n\tpush:\n",
      ".github/workflows/large.yml": "#".repeat(2 ** 20 + 1),
      ".github/labeler.yml": "docs:\n  - any:\u00a0docs/**\n",
    });
    const { code, stdout, stderr } = await run(["init"]);
    expect(code).toBe(0);
    expect(stderr).toMatch(/large\.yml: it is over 1 MiB.*\n.*tabs\.yml: its syntax is not valid/);
    expect(stdout).toContain("labeler.yml:2: a no-break space");
  });

  test("names a predecessor's file that it cannot read", async () => {
    const { run } = aProject({ "config/config.json": '{ "commentHandling": { "enabled": false ' });
    expect((await run(["init"])).stdout).toMatch(/config\.json: `commentHandling` cannot be read/);
  });

  test("SCOPE.md counts only once it is edited", async () => {
    const { run, read, write, scope } = aProject();
    await run(["init"]);
    write({ "SCOPE.md": read("SCOPE.md").replaceAll("\n", "\r\n") });
    expect(await scope()).toBeUndefined();
    write({ "SCOPE.md": `${read("SCOPE.md")}No themes.` });
    expect(await scope()).toContain("No themes.");
  });

  test.each([
    ["git@gitea.example.com:acme/app.git", {}],
    ["https://codeberg.org/acme/app.git", {}],
    ["https://code.example.com/acme/app", { GITEA_URL: "https://code.example.com" }],
  ])("%s is Gitea, and gets no workflow", async (remote, env) => {
    const { run, changed } = aProject({}, remote);
    expect((await run(["init", "--offline", ...ACTION], env)).stdout).toContain("reeve serve");
    expect(changed()).toEqual([".gitea/reeve.yml", "SCOPE.md"]);
  });

  test.each([
    ["--action", "reeve"],
    ["--mode", "eager"],
    ["--merge-into", "!main"],
  ])("%s %s is refused before anything is written", async (flag, value) => {
    const { run, changed } = aProject();
    expect(await run(["init", flag, value])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(flag),
    });
    expect(changed()).toEqual([]);
  });

  test("never writes through a link", async () => {
    const [outside, first, second] = [aFolder(), aProject(), aProject()];
    symlinkSync(outside, join(first.root, ".github"));
    expect((await first.run(["init"])).code).toBe(2);
    second.link("SCOPE.md", join(outside, "scope"));
    await second.run(["init", "--force"]);
    expect([readdirSync(outside), existsSync(join(second.root, "SCOPE.md"))]).toEqual([[], true]);
  });

  test("carries the predecessors' settings over, and names what it cannot", async () => {
    const commentHandling = {
      completionKeywords: ["ok", "完了"],
      maxCommentCount: 0,
      timeoutHours: 48,
      other: 1,
    };
    const { run, policy } = aProject({
      "config/config.json": Buffer.from(
        `\ufeff${JSON.stringify({ commentHandling }, null, "\t")}`,
        "utf16le",
      ),
      ".github/labeler.yml": "'area: docs':\r\n  - '**/*.md'\r\nnext:\r\n  - base-branch: next\r\n",
      ".github/workflows/review.yml": "on: push\nenv:\n  AGENT_REVIEW_MERGE_METHOD: 'Rebase' # linear\n",
    });
    const { stdout } = await run(["init"], { ALLOWED_NON_WRITE_USERS: "user-a, renovate[bot],*" });
    expect(await policy()).toMatchObject({
      admission: { allow: ["user-a", "renovate[bot]"], everyone: false },
      merge: { method: "rebase" },
      labels: { paths: { "area: docs": ["**/*.md"] } },
      commentHandling: { completionKeywords: ["ok", "完了"], maxCommentCount: 10, timeoutHours: 48 },
    });
    expect(stdout).toMatch(/`\*`.*maxCommentCount, other.*"next" is not carried over/s);
  });

  test.each([
    ["says nothing of variables to a new user", "run: make", ""],
    [
      "warns of a variable that a workflow uses",
      `run: echo \${{ vars.CONTRIBUTOR_TRUST }}`,
      "CONTRIBUTOR_TRUST",
    ],
  ])("with no token, %s", async (_name, step, named) => {
    const workflow = `on: push\njobs:\n  one:\n    steps:\n      - ${step}\n`;
    const { run } = aProject({ ".gitea/workflows/ci.yml": workflow }, "http://127.0.0.1:9/acme/widgets.git");
    const { stdout, stderr, code } = await run(["init"], { GITEA_URL: "http://127.0.0.1:9" });
    expect([code, (stdout + stderr).match(/(?<=variables? )\w+/g)?.join() ?? ""]).toEqual([0, named]);
  });

  test("reads the repository's Actions variables", async () => {
    const { repo, stage } = await aGitHub();
    await repo.setVariable("ALLOWED_NON_WRITE_USERS", "user-a");
    await repo.setVariable("CONTRIBUTOR_TRUST", "{}");
    const { run, policy } = aProject({}, `${stage.url}/${repo.slug}.git`);
    expect((await run(["init"], repo.env())).stdout).toContain("reeve trust import");
    expect((await policy()).admission.allow).toEqual(["user-a"]);
  });
});

describe("config check", () => {
  const faulty = "mode: assist\nmerge:\n  brnches: [main]\n";

  test.each([
    [[], ".github/reeve.yml:3"],
    [["other.yml"], "other.yml:3"],
    [["--config", "other.yml"], "other.yml:3"],
    [["absent.yml"], "absent.yml: no such file"],
    [["other.yml", "--config", "other.yml"], "a file, --config: these cannot go together"],
  ])("%j exits with 2", async (args, said) => {
    const { run, write } = aProject({ "src/other.yml": faulty });
    write({ ".github/reeve.yml": faulty });
    expect(await run(["config", "check", ...args])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(said),
    });
  });

  test("needs neither a policy nor a repository", async () => {
    expect(await reeve(["config", "check"], { cwd: aFolder() })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("the defaults hold"),
    });
  });

  test("warns of a glob that matches no file", async () => {
    const { run } = aProject({ ".github/reeve.yml": "review: { ignore: [docs/] }", "docs/a.md": "a" });
    expect(await run(["config", "check"])).toMatchObject({
      code: 0,
      stderr: "Warning: `review.ignore`: `docs/` matches no file. Did you mean `docs/**`?\n",
    });
  });

  test("says which of two policies is ignored", async () => {
    const { run } = aProject({ ".github/reeve.yml": "mode: shadow", ".gitea/reeve.yml": faulty });
    expect(await run(["config", "check"])).toMatchObject({
      code: 0,
      stdout: ".github/reeve.yml is valid. The mode is shadow.\n",
      stderr: expect.stringContaining(".gitea/reeve.yml is ignored"),
    });
  });
});
