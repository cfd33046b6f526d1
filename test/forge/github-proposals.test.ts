import { expect, test } from "vitest";
import { filesIn } from "../support/files-in.ts";
import { aFolder } from "../support/git.ts";
import { failure } from "../support/github/fake.ts";
import { aGitHub } from "../support/github/fixture.ts";
import { tipOf } from "../support/github/state.ts";

const BRANCH = "reeve/fix-1";
const WORDS = { branch: BRANCH, base: "main", title: "Mend it", body: "" };
const BASE = {
  "a.txt": "one\n",
  "bin/run": { mode: "100755", content: "old\n" },
  link: { mode: "120000", content: "bin/run" },
  module: { mode: "160000", content: "" },
};

async function setUp(options = {}) {
  const github = await aGitHub({ base: BASE, ...options });
  const parent = tipOf(github.repo.record, "main");
  const request = { branch: BRANCH, parent: parent.sha, isNew: true, message: "Mend it" };
  const commit = (changes = {}) =>
    github.forge.proposals.commit({ ...request, edits: [{ path: "a.txt", text: "two\n" }], ...changes });
  return { ...github, parent, commit, tip: () => github.repo.record.branches.get(BRANCH) };
}

const refusal = (words: string) => ({ refusal: expect.stringContaining(words) });

test("a job's own token starts no CI", async () => {
  expect((await setUp({ as: "job" })).forge.startsCi).toBe(false);
});

test("files keep their modes, and a new one is not executable", async () => {
  const { forge, commit } = await setUp();
  const edits = ["bin/run", "bin/new"].map((path) => ({ path, text: "new\n" }));
  const folder = aFolder();
  await forge.files.unpack((await commit({ edits })).commit, folder);
  expect(await filesIn(folder)).toEqual({
    "a.txt": "one\n",
    "bin/run": { executable: "new\n" },
    "bin/new": "new\n",
    link: { link: "bin/run" },
  });
});

test("writes no text over a link, a folder or a submodule, nor outside the tree, and commits no nothing", async () => {
  const { fake, commit } = await setUp();
  for (const [path, text, words] of [
    ["link", "x", "by hand"],
    ["bin", "x", "by hand"],
    ["bin", null, "by hand"],
    ["module", "x", "by hand"],
    ["../a.txt", "x", "another name"],
    [".git/config", "x", "another name"],
    ["absent", null, "nothing to commit"],
  ]) {
    expect(await commit({ edits: [{ path, text }] }), path).toMatchObject(refusal(words));
  }
  expect(fake.requests.filter(({ isWrite }) => isWrite)).toEqual([]);
});

test("a branch that stands at the parent counts as new", async () => {
  const { world, repo, parent, commit, tip } = await setUp();
  world.push(repo.record, BRANCH, parent);
  expect(await commit()).toEqual({ result: "pushed", commit: tip()?.sha });
  expect(tip()?.parents).toEqual([parent]);
});

test.each([
  ["creates the branch", true, false],
  ["pushes", false, false],
  ["rewinds the branch", false, true],
])("yields to a person who %s while the commit is made", async (_name, isNew, rewinds) => {
  const { fake, world, repo, parent, commit, tip } = await setUp();
  const first = isNew ? parent.sha : (await commit()).commit;
  const theirs = rewinds ? parent : world.git.edit(tip() ?? parent, { "theirs.txt": "mine\n" });
  fake.intercept("git/create-commit", (proceed) => {
    world.push(repo.record, BRANCH, theirs, { force: rewinds });
    return proceed();
  });
  expect(await commit({ parent: first, isNew })).toEqual({ result: "moved" });
  expect(tip()).toBe(theirs);
});

test.each([
  ["a rule", "Repository rule violations found", true],
  ["a passing fault", "Something went wrong while executing your query.", false],
])("%s that stops a revision is not taken for a person's push", async (_name, message, isRefusal) => {
  const { fake, commit } = await setUp();
  const first = await commit();
  fake.intercept("graphql", () => Response.json({ errors: [{ message }] }));
  const revision = commit({ parent: first.commit, isNew: false });
  if (isRefusal) expect(await revision).toMatchObject(refusal("Exempt Reeve's branches"));
  else await expect(revision).rejects.toMatchObject({ transient: true });
});

test("a refusal names the permission or the setting that is missing", async () => {
  const { fake, world, forge, commit } = await setUp({ as: "job" });
  world.withheld.add("contents");
  expect(await commit()).toMatchObject(refusal("write access to Contents"));
  world.withheld.clear();
  await commit();
  world.withheld.add("pull_requests");
  expect(await forge.proposals.open(WORDS)).toMatchObject(refusal("write access to Pull requests"));
  fake.intercept("pulls/create", () =>
    failure(403, "GitHub Actions is not permitted to create or approve pull requests."),
  );
  expect(await forge.proposals.open(WORDS)).toMatchObject(refusal("Settings > Actions > General"));
});

test("a creation whose answer is lost is not sent again, and asking again makes no second one", async () => {
  const { fake, repo, forge, commit } = await setUp();
  for (const operation of ["git/create-ref", "pulls/create"]) {
    fake.intercept(operation, (proceed) => proceed() && failure(502, "Bad Gateway"));
  }
  await expect(commit()).rejects.toMatchObject({ transient: true });
  expect(await commit()).toEqual({ result: "moved" });
  await expect(forge.proposals.open(WORDS)).rejects.toMatchObject({ transient: true });
  expect(await forge.proposals.open(WORDS)).toEqual({ done: true });
  expect(repo.record.pulls.filter(({ headBranch }) => headBranch === BRANCH)).toHaveLength(1);
  expect(fake.requests.filter(({ operation }) => /create-ref|pulls\/create/.test(operation))).toHaveLength(2);
});

test("a pull request that another run opens first counts as opened", async () => {
  const { fake, forge, commit } = await setUp();
  await commit();
  fake.intercept("pulls/create", (proceed) => proceed() && proceed());
  expect(await forge.proposals.open(WORDS)).toEqual({ done: true });
});

test("neither forks' namesakes nor many labels push the answer off the first page", async () => {
  const { repo, forge, commit } = await setUp();
  await commit();
  await forge.proposals.open(WORDS);
  const issue = await repo.openIssue({ labels: Array.from({ length: 100 }, (_, index) => `l${index}`) });
  await issue.addLabel("fix", "writer");
  for (let count = 0; count < 21; count++) {
    (await repo.openPull({ files: { b: "b" }, by: "stranger" })).record.headBranch = BRANCH;
  }
  expect(await forge.pulls.newestFrom(BRANCH)).toMatchObject({ title: WORDS.title });
  expect(await forge.proposals.labelled(issue.number, "fix")).toMatchObject({ by: { login: "writer" } });
});

test("small files that the archive lacks come a hundred to a request", async () => {
  const tests = Object.fromEntries(
    Array.from({ length: 150 }, (_, index) => [`test/${index}`, `${index}\n`]),
  );
  const base = { ...tests, ".gitattributes": "test/** export-ignore\n" };
  const { forge, parent, requestsOf } = await setUp({ base });
  const folder = aFolder();
  const requests = await requestsOf(() => forge.files.unpack(parent.sha, folder));
  expect(requests).toEqual(["git/get-tree", "repos/download-tarball-archive", "graphql", "graphql"]);
  expect(await filesIn(folder)).toEqual(base);
});
