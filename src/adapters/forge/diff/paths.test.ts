import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { NO_GUIDANCE } from "../../../../test/support/changes.ts";
import { aFolder, writeFiles } from "../../../../test/support/git.ts";
import { A_TOKEN } from "../../../../test/support/secrets.ts";
import { DEFAULT_POLICY } from "../../../policy/schema.ts";
import { runRules } from "../../../review/rules/run.ts";
import { createMask } from "../../../text/secrets.ts";
import { parseDiff } from "./parse.ts";
import { changeFromPatch } from "./patch-file.ts";

const HUNK = `@@ -1 +1 @@\n-a\n+KEY=${A_TOKEN}\n`;
const plain = (before, after = before) => `--- ${before}\n+++ ${after}\n${HUNK}`;
const git = (name) => `diff --git a/${name} b/${name}\n${plain(`a/${name}`, `b/${name}`)}`;
const added = (name) => `--- /dev/null\n+++ ${name}\n${HUNK.replace("-1 +1 @@\n-a", "-0,0 +1 @@")}`;
const renamed = (from, to) =>
  `diff --git a/${from} b/${to}\nrename from ${from}\nrename to ${to}\n${plain(`a/${from}`, `b/${to}`)}`;

test.each([
  git("./conf/app.env"),
  git("conf/./app.env"),
  git("conf//app.env"),
  git("/conf/app.env"),
  git("docs/../conf/app.env"),
  git("conf\\app.env"),
  `diff --git ./conf/app.env ./conf/app.env\n${plain("./conf/app.env")}`,
  renamed("./old.env", "./conf/app.env"),
  plain("././conf/app.env"),
  plain("a/./conf/app.env", "b/./conf/app.env"),
  plain("./conf/app.env.orig", "./conf/app.env"),
  plain("old/./conf/app.env", "new//conf/app.env"),
  plain("../old/conf/app.env", "./conf/app.env"),
  plain("/srv/old/conf/app.env", "/srv/new/conf/app.env"),
  plain("C:\\old\\conf\\app.env", "C:\\new\\conf\\app.env"),
  plain('"old\\\\conf/app.env"', '"new\\\\conf/app.env"'),
  added("b/./conf/app.env"),
  added(".\\conf\\app.env"),
])("the rules find a token under its plain path (%#)", async (text) => {
  const change = changeFromPatch(Buffer.from(text), "x.diff");
  const findings = await runRules({
    change,
    guidance: NO_GUIDANCE,
    policy: DEFAULT_POLICY,
    mask: createMask([]),
  });
  expect(findings).toMatchObject([{ source: "rule:secret", path: "conf/app.env" }]);
});

test("a file that is compared with a copy elsewhere keeps its hidden folder", () => {
  const { files } = parseDiff(plain("/tmp/ci.yml", ".github/workflows/ci.yml"), "x.diff");
  expect(files).toMatchObject([{ path: ".github/workflows/ci.yml" }]);
});

test.each([
  git("../app.env"),
  git("conf/../../app.env"),
  git("conf/.."),
  git("conf/"),
  renamed("../old.env", "app.env"),
  plain("/srv/app.env"),
  plain("/srv/app.env.orig", "/srv/app.env"),
  added("C:\\app.env"),
])("a path that could be anywhere is refused, with its line (%#)", (text) => {
  expect(() => parseDiff(git("ok") + text, "x.diff")).toThrow(/x\.diff:7.*where in the repository/);
});

test("a backslash that git quotes is part of a name", () => {
  const text = `diff --git "a/x\\\\y" "b/x\\\\y"\n${plain('"a/x\\\\y"', '"b/x\\\\y"')}`;
  expect(parseDiff(text, "x.diff").files).toMatchObject([{ path: "x\\y" }]);
});

test.each([
  ["diff", "-ruN", "old", "new"],
  ["diff", "-ruN", "./old/", "./new/"],
  ["git", "diff", "--no-index", "old", "new"],
  ["git", "diff", "--no-index", "./old", "./new"],
])("%s %s %s %s leaves neither folder in a path", (program, ...args) => {
  const cwd = aFolder();
  writeFiles(cwd, {
    "old/src/a": "1\n",
    "new/src/a": "2\n",
    "old/gone": "3\n",
    "new/.github/reeve.yml": "4\n",
  });
  const { stdout } = spawnSync(program, args, { cwd, encoding: "utf8" });
  const paths = parseDiff(stdout, "x.diff").files.map(({ path }) => path);
  expect(paths.sort()).toEqual([".github/reeve.yml", "gone", "src/a"]);
});
