import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openSqliteStore } from "../../src/adapters/store/sqlite.ts";
import { blocks } from "../../src/domain/finding.ts";
import { REPOSITORY_RECORD } from "../../src/engine/repository-record.ts";
import { ENDED } from "../../src/pulls/overview.ts";
import { EMPTY_RECORD } from "../../src/pulls/record.ts";
import { reeve } from "../support/cli.ts";
import { aFolder, aRepository } from "../support/git.ts";
import { byTheCode, SCOPE } from "../support/replay.ts";
import { approval, startScriptedModel, toolCalls } from "../support/scripted-model.ts";

const TOKEN = `ghp_${"aB3dE6gH9".repeat(4)}`;
const replay = (cwd: string, range: string, env = {}, ...flags: string[]) =>
  reeve(["replay", "--git", range, "--json", ...flags], { cwd, env });

async function aModel() {
  const model = await startScriptedModel();
  onTestFinished(() => model.stop());
  model.always(byTheCode);
  return { model, env: { ...model.env(), REEVE_STORE: join(aFolder(), "reeve.db") } };
}

test("with no key, the rules read each commit, and no store is opened", async () => {
  const { root, commit } = aRepository();
  const ids = [
    commit({ "config.ts": `const key = "${TOKEN}";\n` }, "Start"),
    commit({}, "Nothing"),
    commit({ "a.txt": "one\n" }, `Mention ${TOKEN}`),
    commit({ ".gitattributes": "*.ts binary\n", "hidden.ts": `const key = "${TOKEN}";\n` }),
  ];
  const store = join(aFolder(), "reeve.db");
  const result = await replay(root, "HEAD", { REEVE_STORE: store });
  expect(result.code).toBe(0);
  const { items } = result.json();
  expect(items.map(({ id }) => id)).toEqual(ids);
  const secret = expect.objectContaining({ source: "rule:secret", path: "hidden.ts" });
  expect(items[0]).toMatchObject({
    decision: "request-changes",
    findings: [{ path: "config.ts", line: 1, source: "rule:secret" }, { severity: "minor" }],
  });
  expect(items[1]).toMatchObject({ action: "unknown", reason: "There are no changes to review." });
  expect(items[3].findings).toContainEqual(secret);
  expect(result.stdout).not.toContain(TOKEN);
  expect(result.stderr).toContain("No model was asked.");
  expect(existsSync(store)).toBe(false);
});

test("what the store knows Reeve to have merged is no agreement", async () => {
  const { root, commit } = aRepository();
  const ids = [commit({ "a.txt": "one\n" }), commit({ "b.txt": "two\n" })];
  const path = join(aFolder(), "reeve.db");
  const store = openSqliteStore(path);
  await store.put("forge.test/1/repository", REPOSITORY_RECORD.empty, undefined);
  for (const [index, by] of ["reeve", "person"].entries()) {
    const at = "2026-01-01T00:00:00Z";
    const named = { title: "", url: "", author: null, createdAt: at, isDraft: false, base: "main" };
    const overview = { ...named, ...ENDED, state: "merged", decision: null, reason: "" };
    const milestones = { held: {}, ending: { at, by, commit: ids[index] } };
    await store.put(`forge.test/1/pulls/${index + 1}`, { ...EMPTY_RECORD, overview, milestones }, undefined);
  }
  await store.close();
  const { summary } = (await replay(root, "HEAD", { REEVE_STORE: path })).json();
  expect(summary.endedByReeve).toEqual([ids[0]]);
});

test("a model's reviews are set beside the reverts, and are made once", async () => {
  const { root, commit } = aRepository(SCOPE);
  const { model, env } = await aModel();
  const undone = commit({ "src/part1.ts": "fine\n" }, "Fix one");
  const redone = commit({ "src/part2.ts": "fine\n" }, "Fix two");
  commit({ "src/part3.ts": "DEFECT\n" }, "Fix three");
  const last = commit({ "src/part4.ts": "UNWANTED\n" }, "Fix four");
  commit({ "src/part1.ts": null }, `Revert "Fix one"\n\nThis reverts commit ${undone}.`);
  const revert = commit({ "src/part2.ts": null }, `Revert "Fix two"\n\nThis reverts commit ${redone}.`);
  commit({ "src/part2.ts": "fine\n" }, `Reapply "Fix two"\n\nThis reverts commit ${revert}.`);

  const range = `${undone}^..${last}`;
  const { items, summary } = (await replay(root, range, env)).json();
  expect(items.map(({ decision, outcome }) => `${decision} ${outcome}`)).toEqual([
    "approve reverted",
    "approve merged",
    "request-changes merged",
    "close merged",
  ]);
  expect(summary).toMatchObject({ wrongMerges: [undone], wrongCloses: [last] });
  const asked = model.requests.length;
  expect((await replay(root, range, env)).json().items).toEqual(items);
  expect(model.requests).toHaveLength(asked);
});

test("the model's tools read that commit, and nothing later", async () => {
  const { root, commit, write, git } = aRepository({ "b.txt": "width as it was\n" });
  const { model, env } = await aModel();
  const id = commit({ "a.txt": "one\n" }, "Fix one");
  git("notes", "add", "--message", "SPOILER");
  commit({ "b.txt": "width SPOILER\n" });
  write({ "b.txt": "width SPOILER, not committed\n" });
  model.next(toolCalls(["read_file", { path: "b.txt" }], ["search_files", { text: "width" }]), approval());
  await replay(root, `${id}^!`, env);
  expect(model.reviews.at(-1).prompt.match(/width as it was/g)).toHaveLength(2);
  expect(model.requests.map(({ body }) => body).join()).not.toContain("SPOILER");
});

test("a merge answers only for what it adds itself, and its revert undoes what it brought", async () => {
  const { root, commit, git } = aRepository(SCOPE);
  const merge = (branch: string, own = {}) => {
    git("switch", "--quiet", "--create", branch);
    commit({ [`${branch}.ts`]: `const key = "${TOKEN}";\n` }, branch);
    git("switch", "--quiet", "main");
    git("merge", "--quiet", "--no-ff", "--no-commit", branch);
    return commit(own, `Merge ${branch}`);
  };
  const clean = merge("first");
  merge("second", { "slipped-in.ts": `const key = "${TOKEN}";\n` });
  git("revert", "--no-edit", "--mainline", "1", clean);
  const { items } = (await replay(root, `${clean}^..HEAD^`)).json();
  expect(
    items.map(({ title, outcome, findings }) => [
      title,
      outcome,
      findings.filter(blocks).map(({ path }) => path),
    ]),
  ).toEqual([
    ["first", "reverted", ["first.ts"]],
    ["Merge first", "reverted", []],
    ["second", "merged", ["second.ts"]],
    ["Merge second", "merged", ["slipped-in.ts"]],
  ]);
});

test("a revert is found on the default branch, and in either forge's words", async () => {
  const { root, commit, git } = aRepository(SCOPE);
  git("remote", "add", "origin", "https://forge.example/owner/name.git");
  const first = commit({}, "Fix one");
  commit({}, "Fix two (#2)");
  commit({}, "Merge pull request 'Fix three' (#3) from three into main");
  const last = commit({}, "Fix four (#4)");
  commit({}, `Undo\n\nThis reverts commit ${first}.\nReverts owner/name#2\nReverts #3\nReverts other/name#4`);
  git("switch", "--quiet", "--detach", last);
  const { items } = (await replay(root, "HEAD", {}, "--last", "4")).json();
  expect(items.map(({ outcome }) => outcome)).toEqual(["reverted", "reverted", "reverted", "merged"]);
});

test("no wrong merge is no all-clear while a reverted one is unknown", async () => {
  const { root, commit } = aRepository();
  commit({}, `Undo\n\nThis reverts commit ${commit({ "a.txt": "one\n" })}.`);
  const { stdout } = await reeve(["replay", "--git", "HEAD", "--html", "report.html"], { cwd: root });
  expect(stdout).toContain("closed or reverted it: 0, and up to 1 more among the unknown");
  expect(stdout).toContain("people merged it: 0, and up to 1 more among the unknown");
  expect(readFileSync(join(root, "report.html"), "utf8")).toContain("up to 1 more among the unknown");
});

test("the edge of a shallow clone is unknown, and no root", async () => {
  const { root, commit, git } = aRepository({ "config.ts": `const key = "${TOKEN}";\n` });
  commit({ "a.txt": "one\n" });
  const clone = aFolder();
  git("clone", "--quiet", "--depth=1", `file://${root}`, clone);
  const result = await replay(clone, "HEAD");
  expect(result.code).toBe(3);
  expect(result.json().items).toMatchObject([
    { findings: [], fault: expect.stringContaining("--unshallow") },
  ]);
});

test("a huge range is refused, unless --last bounds it", async () => {
  const { root, git } = aRepository();
  const one = "commit refs/heads/main\ncommitter Test <test@example.com> 1700000000 +0000\ndata 2\nx\n";
  execFileSync("git", ["fast-import", "--quiet"], { cwd: root, input: one.repeat(5_001) });
  expect(await replay(root, "main")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("more than 5,000"),
  });
  expect((await replay(root, "main", {}, "--last", "1")).json().items).toMatchObject([
    { id: git("rev-parse", "main").trim() },
  ]);
});

test("an empty range is an empty report", async () => {
  const { root } = aRepository({ "a.txt": "one\n" });
  const result = await replay(root, "HEAD..HEAD");
  expect([result.code, result.json().items]).toEqual([0, []]);
});

test.each([
  [["--git", "nowhere..HEAD"], "no range of commits"],
  [["--git", "HEAD~9..HEAD"], "no range of commits"],
  [["--git", "a.txt"], "no range of commits"],
  [["--git", "HEAD:a.txt"], "no range of commits"],
  [["--git", ""], "no range of commits"],
  [["--git=--all"], "no range of commits"],
  [["--git", "HEAD", "owner/name"], "a repository, --git: these cannot go together"],
  [["--git", "HEAD", "--shadow"], "cannot be used with"],
  [["--git", "HEAD", "--last", "0"], "whole number"],
  [["--git", "HEAD", "--max-dollars", "lots"], "amount of dollars"],
  [["--git", "HEAD", "--html", "missing/report.html"], "cannot be written"],
  [["--git", "HEAD", "--html", "."], "cannot be written"],
  [["--git", "HEAD", "--html", "a.txt/report.html"], "cannot be written"],
  [["owner/name", "--since", "2026-02-01", "--until", "2026-01-01"], "not before --until"],
])("%j is wrong usage", async (args, says) => {
  const { root } = aRepository({ "a.txt": "one\n" });
  expect(await reeve(["replay", ...args], { cwd: root })).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(says),
  });
});

test("in GitLab's history a revert names a merge request, and a `#` an issue", async () => {
  const { root, commit } = aRepository(SCOPE);
  const first = commit({ "a.txt": "a\n" }, "Fix what was reported (#7)");
  const second = commit({ "b.txt": "b\n" }, "Fix another thing\n\nSee merge request acme/sub/app!7");
  commit({ "b.txt": null }, "Undo it\n\nThis reverts merge request !7");
  const { items } = (await replay(root, `${first}^..${second}`)).json();
  expect(items.map(({ outcome }) => outcome)).toEqual(["merged", "reverted"]);
});
