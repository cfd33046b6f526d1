import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { aFolder, aRepository, writeFiles } from "../../../../test/support/git.ts";
import { addedLines } from "../../../domain/diff.ts";
import { UsageError } from "../../../domain/errors.ts";
import { openCheckout } from "./repository.ts";

const changeIn = async (folder, base?) => (await openCheckout(folder)).change(base);
const outline = ({ diff }) =>
  diff.files.map((file) => [file.path, file.status, file.kind, ...addedLines(file).map(({ text }) => text)]);
const pathsIn = async (folder, base?) => (await changeIn(folder, base)).diff.files.map(({ path }) => path);
const textOf = async (reading) => (await reading)?.toString();

function workInProgress() {
  const repo = aRepository({ ".gitignore": "*.log\n", "src/edited": "old\n", moved: "same\n", same: "\0" });
  repo.git("switch", "--create", "topic");
  repo.commit({ committed: "one\n" }, "Add one\n\nBecause.\n");
  repo.git("switch", "main");
  repo.commit({ later: "on main\n" });
  repo.git("switch", "topic");
  repo.write({ staged: "two\n" });
  repo.git("add", "staged");
  repo.write({ "src/edited": "three\n", "né w*": "four\n", "a.log": "x\n", moved: null, there: "same\n" });
  utimesSync(`${repo.root}/same`, 1, 1);
  return repo;
}

const WORK = [
  ["committed", "added", "text", "one"],
  ["né w*", "added", "text", "four"],
  ["src/edited", "modified", "text", "three"],
  ["staged", "added", "text", "two"],
  ["there", "renamed", "text"],
];

test("a folder outside any repository is no checkout", async () => {
  expect(await openCheckout(aFolder())).toBeUndefined();
});

describe("the working change", () => {
  test("holds committed, staged, unstaged and untracked work, from any subfolder", async () => {
    const change = await changeIn(`${workInProgress().root}/src`);
    expect(outline(change)).toEqual(WORK);
    expect(change).toMatchObject({ title: "Add one", description: "Because.", target: "main" });
    expect(await textOf(change.readBefore("src/edited"))).toBe("old\n");
    expect(await textOf(change.readAfter("src/edited"))).toBe("three\n");
  });

  test("leaves the repository as it was", async () => {
    const { root } = workInProgress();
    const state = () => [readFileSync(`${root}/.git/index`), readdirSync(root, { recursive: true })];
    const before = state();
    await changeIn(root);
    expect(state()).toEqual(before);
  });

  test("is the same under any settings, and runs none of their programs", async () => {
    const repo = workInProgress();
    const program = `touch ${repo.root}/.git/ran #`;
    repo.git("update-index", "--split-index");
    repo.write({ ".git/info/attributes": "* diff=custom\n" });
    const settings = {
      "diff.noprefix": "true",
      "diff.relative": "true",
      "diff.renames": "false",
      "diff.external": program,
      "diff.custom.textconv": program,
      "core.fsmonitor": program,
      "core.quotePath": "false",
      "core.autocrlf": "true",
      "core.safecrlf": "true",
      "color.ui": "always",
      "i18n.logOutputEncoding": "UTF-16",
    };
    for (const [name, value] of Object.entries(settings)) repo.git("config", name, value);
    const change = await changeIn(`${repo.root}/src`);
    expect([change.title, outline(change)]).toEqual(["Add one", WORK]);
    expect(existsSync(`${repo.root}/.git/ran`)).toBe(false);
  });

  test("shows text that attributes call binary", async () => {
    const repo = aRepository({ "gone.js": "bye\n" });
    repo.write({ ".gitattributes": "*.js binary\n", "[a].js": "run()\n", "b.js": "\0", "gone.js": null });
    expect(outline(await changeIn(repo.root)).slice(1)).toEqual([
      ["[a].js", "added", "text", "run()"],
      ["b.js", "added", "binary"],
      ["gone.js", "deleted", "text"],
    ]);
  });

  test("never follows a symlink, or reads outside the working tree", async () => {
    const [repo, outside] = [aRepository({}), aFolder()];
    writeFiles(outside, { private: "mine\n" });
    repo.link("file", `${outside}/private`);
    repo.link("folder", outside);
    const change = await changeIn(repo.root);
    expect(outline(change)).toEqual([
      ["file", "added", "symlink", `${outside}/private`],
      ["folder", "added", "symlink", outside],
    ]);
    for (const path of ["file", "folder/private", `../${outside.split("/").at(-1)}/private`, ".git/config"]) {
      expect(await change.readAfter(path)).toBeUndefined();
    }
  });

  test("shows submodules that settings hide, and repositories within", async () => {
    const repo = aRepository({});
    repo.git("clone", aRepository({ a: "a\n" }).root, "lib");
    repo.commit({ ".gitmodules": '[submodule "lib"]\npath = lib\nurl = ./lib\nignore = all\n' });
    repo.git("-C", "lib", "commit", "--allow-empty", "--message", "Move");
    repo.git("config", "diff.ignoreSubmodules", "all");
    repo.git("init", "inner");
    repo.write({ note: "a\n" });
    expect(outline(await changeIn(repo.root))).toEqual([
      ["lib", "modified", "submodule", expect.stringMatching(/^Subproject commit/)],
      ["note", "added", "text", "a"],
      ["inner", "added", "submodule"],
    ]);
  });

  test("works before the first commit", async () => {
    const repo = aRepository();
    repo.write({ first: "a\n", empty: "" });
    const change = await changeIn(repo.root);
    expect(outline(change)).toEqual([
      ["empty", "added", "text"],
      ["first", "added", "text", "a"],
    ]);
    expect(await change.readBefore("first")).toBeUndefined();
  });

  test("works amid a merge conflict", async () => {
    const repo = aRepository({ a: "0\n" });
    repo.git("branch", "topic");
    repo.commit({ a: "main\n" });
    repo.git("switch", "topic");
    repo.commit({ a: "topic\n" });
    expect(() => repo.git("merge", "main")).toThrow();
    expect(outline(await changeIn(repo.root))[0]).toContain("=======");
    repo.write({ note: "a\n" });
    expect(outline(await changeIn(repo.root))[0]).toContain("=======");
  });

  test("works in a sparse, linked working tree", async () => {
    const [repo, linked] = [aRepository({ "in/a": "a\n", "out/b": "b\n" }), aFolder()];
    repo.git("worktree", "add", "--detach", linked);
    repo.git("-C", linked, "sparse-checkout", "set", "--sparse-index", "in");
    writeFiles(linked, { "in/new": "c\n", "beyond/new": "d\n" });
    expect(await pathsIn(linked)).toEqual(["beyond/new", "in/new"]);
    expect(await (await openCheckout(linked)).currentBranch()).toBeUndefined();
  });

  test("takes its title from a branch that has no commits yet", async () => {
    const repo = aRepository({});
    expect((await changeIn(repo.root)).title).toBe("");
    repo.git("switch", "--create", "fix/login");
    expect(await changeIn(repo.root)).toMatchObject({ title: "fix/login", description: undefined });
  });
});

describe("the base", () => {
  test("is the remote's default branch, before any local one", async () => {
    const repo = aRepository({});
    repo.git("update-ref", "refs/remotes/origin/stable", "HEAD");
    repo.git("update-ref", "refs/remotes/upstream/master", repo.commit({ a: "a\n" }));
    repo.git("update-ref", "refs/remotes/origin/main", repo.commit({ b: "b\n" }));
    repo.commit({ c: "c\n" });
    expect(await pathsIn(repo.root)).toEqual(["b", "c"]);
    expect(await pathsIn(repo.root, "HEAD~1")).toEqual(["c"]);
    expect(await pathsIn(repo.root, "stable")).toEqual(["a", "b", "c"]);
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/stable");
    expect((await changeIn(repo.root)).target).toBe("stable");
  });

  test("is the only branch, and is asked for when there are two of unusual names", async () => {
    const repo = aRepository({ a: "a\n" });
    repo.git("branch", "--move", "stable");
    expect(await pathsIn(repo.root)).toEqual([]);
    repo.git("switch", "--create", "topic");
    const checkout = await openCheckout(repo.root);
    await expect(checkout.change()).rejects.toThrow(/--base REF/);
    expect(await checkout.defaultBranch()).toBeUndefined();
    expect(await (await checkout.defaultBranch("stable")).list("")).toEqual(["a"]);
  });

  test.each(["nowhere", "", "--output=x", "^main", "main..main", "@{upstream}", "main:a"])(
    "%j is refused",
    async (ref) => {
      await expect(changeIn(aRepository({ a: "a\n" }).root, ref)).rejects.toThrow(UsageError);
    },
  );

  test("must share history with the branch", async () => {
    const repo = aRepository({});
    repo.git("switch", "--orphan", "apart");
    repo.commit({ a: "a\n" });
    await expect(changeIn(repo.root)).rejects.toThrow(/shares no history with main/);
  });
});

test("the default branch gives regular files as committed, whatever the base", async () => {
  const repo = aRepository({ "SCOPE.md": "agreed", "docs/a": "a", "docs/deep/b": "b" });
  repo.link("docs/link", "a");
  const commit = repo.commit();
  repo.git("switch", "--create", "topic");
  repo.commit({ "SCOPE.md": "anything" });
  const tree = await (await openCheckout(repo.root)).defaultBranch("topic");
  expect(tree.commit).toBe(commit);
  expect(await textOf(tree.read("SCOPE.md"))).toBe("agreed");
  expect([await tree.read("docs/link"), await tree.read("docs")]).toEqual([undefined, undefined]);
  expect([await tree.list("docs"), await tree.list("absent")]).toEqual([["a"], []]);
});

test("remotes come in order, without credentials or local paths", async () => {
  const repo = aRepository();
  const urls = {
    disk: "/srv/git/name.git",
    file: "file:///srv/git/name.git",
    mirror: "ssh://git@Example.com:2222/owner/name.git",
    origin: "git@example.com:owner/name.git",
    upstream: ["https://user", "word@example.com:3000/sub/owner/name.git/"].join(":"),
  };
  for (const [name, url] of Object.entries(urls)) repo.git("remote", "add", name, url);
  expect(await (await openCheckout(repo.root)).remotes()).toEqual([
    { name: "upstream", host: "example.com:3000", path: "sub/owner/name" },
    { name: "origin", host: "example.com", path: "owner/name", isSsh: true },
    { name: "mirror", host: "example.com", path: "owner/name", isSsh: true },
  ]);
});
