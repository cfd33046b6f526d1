import { describe, expect, test } from "vitest";
import { aChange, aPatch } from "../../../test/support/changes.ts";
import { routineBump } from "./bump.ts";

const MANIFESTS = {
  "package.json": `{
  "version": "3.0.0",
  "scripts": { "build": "make -j2" },
  "engines": { "node": "20.1.0" },
  "exports": { "a": "./a.js", "b": "./b.js" },
  "dependencies": { "pad": "^1.2.3", "young": "0.4.1" },
  "devDependencies": { "@x/lint": "~5.0.0" },
  "peerDependencies": { "host": "^7.1.0" }
}\n`,
  "Cargo.toml": `[package]
version = "3.0.0"
rust-version = "1.70"
[dependencies]
pad = "1.2.3"
fork = { version = "4.1.0", git = "https://example.com/fork" }
[target.'cfg(unix)'.dev-dependencies.lint]
version = "5.0.0"
features = ["v1"]\n`,
  "go.mod": `module example.com/m
go 1.22.0
require example.com/lint v1.5.0
require (
\texample.com/pad v1.2.3 // indirect
\texample.com/fork v1.4.0
)
exclude (
\texample.com/bad v1.7.0
)
replace example.com/fork v1.4.0 => ../fork\n`,
  "requirements-dev.txt": `pad[fast]==1.2.3 ; python_version < "3.12"
lint==5.0.0 \\
    --hash=sha256:aa
open>=4.1\n`,
  "pyproject.toml": `[project]
version = "3.0.0"
dependencies = ["pad==1.2.3"]
[tool.poetry.dependencies]
python = "^3.11"
lint = { version = "^5.0.0" }\n`,
  Gemfile: `ruby "3.2.0"\ngem "pad", "~> 1.2.3", require: false\ngem "fork", "4.1.0", github: "a/fork"\n`,
  "composer.json": `{ "require": { "php": "^8.1", "acme/pad": "^1.2.3" } }\n`,
};

const edited = (path, from, to) => ({ [path]: [MANIFESTS[path], MANIFESTS[path].replace(from, to)] });
const judge = (path, from, to) => routineBump(aChange(edited(path, from, to)));
const refusal = (why) => ({ isRoutine: false, why: expect.stringContaining(why) });
const A_BUMP = edited("package.json", "1.2.3", "1.2.4");

describe.each(Object.keys(MANIFESTS))("%s", (path) => {
  test.each(["1.2.4", "1.10.0"])("going to %s is routine", async (to) => {
    expect(await judge(path, "1.2.3", to)).toEqual({
      isRoutine: true,
      summary: expect.stringMatching(new RegExp(`^Updates .*pad from v?1.2.3 to v?${to}.$`)),
    });
  });

  test.each(["2.0.0", "1.2.2", "1.1.9", "1.3.0-rc.1", "1.3.0rc1", "1.3.0+x", "1.3.*", "1.2.4 || 9", "1"])(
    "going to %s is not",
    async (to) => expect(await judge(path, "1.2.3", to)).toEqual(refusal(path)),
  );

  test("nor is a step under another name", async () => {
    expect(await judge(path, /pad(.*)1\.2\.3/, "pad2$11.2.4")).toEqual(refusal(path));
  });
});

test.each([
  ["package.json", "0.4.1", "0.4.2"],
  ["package.json", "5.0.0", "5.1.0"],
  ["Cargo.toml", "5.0.0", "5.1.0"],
  ["go.mod", "v1.5.0", "v1.6.0"],
  ["pyproject.toml", "5.0.0", "5.1.0"],
  ["requirements-dev.txt", /5\.0\.0(.*)aa/s, "5.1$1bb \\\n    --hash=sha256:cc"],
])("in %s, %s to %j is routine", async (path, from, to) => {
  expect(await judge(path, from, to)).toMatchObject({ isRoutine: true });
});

test.each([
  ["package.json", "0.4.1", "0.5.0", "major step"],
  ["package.json", "0.4.1", "^0.4.2", "not just a higher"],
  ["package.json", "^1.2.3", ">=1.2.4", "not just a higher"],
  ["package.json", "^1.2.3", "*", "not just a higher"],
  ["package.json", "^1.2.3", "npm:other@1.2.4", "not just a higher"],
  ["package.json", "^1.2.3", "github:a/pad#1.2.4", "not just a higher"],
  ["package.json", '1.2.3"', '1.2.4", "extra": "1.0.0"', "dependencies.extra is added"],
  ["package.json", '1.2.3", "young": "0.4.1"', '1.2.4"', "dependencies.young is removed"],
  ["package.json", "3.0.0", "3.0.1", "version is not"],
  ["package.json", "-j2", "-j3", "scripts.build"],
  ["package.json", "20.1.0", "20.2.0", "engines.node"],
  ["package.json", "7.1.0", "7.2.0", "peerDependencies.host"],
  ["package.json", /("a": "\S+"), ("b": "\S+")(.*)1\.2\.3/s, "$2, $1$31.2.4", "more than versions"],
  ["package.json", '1.2.3"', "1.2.4", "not in a form"],
  ["Cargo.toml", "3.0.0", "3.0.1", "package.version"],
  ["Cargo.toml", "1.70", "1.71", "rust-version"],
  ["Cargo.toml", "4.1.0", "4.1.1", "fork.version"],
  ["Cargo.toml", "v1", "v2", "features"],
  ["go.mod", "1.22.0", "1.22.1", "line 2"],
  ["go.mod", "v1.7.0", "v1.7.1", "line 9"],
  ["go.mod", "v1.4.0", "v1.4.1", "replaced"],
  ["go.mod", "1.22.0", "1.22.0\ntoolchain go1.23.0", "added or removed"],
  ["requirements-dev.txt", ":aa", ":bb", "does not go up"],
  ["requirements-dev.txt", /5\.0\.0.*aa/s, "5.0.1", "loses its hashes"],
  ["requirements-dev.txt", "5.0.0", "5.0.1 --index-url=https://example.com", "not just a higher"],
  ["requirements-dev.txt", "3.12", "3.13", "not just a higher"],
  ["requirements-dev.txt", "4.1", "4.2", "not just a higher"],
  ["pyproject.toml", "3.11", "3.12", "python"],
  ["pyproject.toml", "3.0.0", "3.0.1", "project.version"],
  ["Gemfile", "3.2.0", "3.2.1", "not just a higher"],
  ["Gemfile", "1.2.3", "1.3", "not just a higher"],
  ["Gemfile", '1.2.3", require: false', '1.2.4", require: true', "not just a higher"],
  ["Gemfile", "4.1.0", "4.1.1", "does not come from the registry"],
  ["composer.json", "8.1", "8.2", "require.php"],
])("in %s, %s to %j is not routine", async (path, from, to, why) => {
  expect(await judge(path, from, to)).toEqual(refusal(why));
});

test.each([
  [{ status: "renamed" }, "renamed"],
  [{ status: "added" }, "added"],
  [{ kind: "symlink" }, "ordinary text"],
  [{ oldMode: "100644", newMode: "100755" }, "mode"],
  [{ withheld: "too large" }, "not whole"],
])("a file with %j is not routine", async (fields, why) => {
  const change = aChange(A_BUMP);
  Object.assign(change.diff.files[0], fields);
  expect(await routineBump(change)).toEqual(refusal(why));
});

test.each([
  ["code beside it", aChange({ ...A_BUMP, "a.js": ["1", "2"] }), "a.js is not a manifest"],
  ["an unknown lock format beside it", aChange({ ...A_BUMP, "bun.lock": ["1", "2"] }), "bun.lock"],
  ["files that cannot be read", aPatch(A_BUMP), "could not be read"],
  ["a cut diff", aChange(A_BUMP, { diff: { ...aChange(A_BUMP).diff, truncated: "cap" } }), "not whole"],
  ["nothing but a title", aChange({}, { title: "Bump pad from 1.2.3 to 1.2.4" }), "No dependency"],
])("a bump with %s is not routine", async (_name, change, why) => {
  expect(await routineBump(change)).toEqual(refusal(why));
});

test("a byte order mark and CRLF change nothing", async () => {
  const saved = A_BUMP["package.json"].map((text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  expect(await routineBump(aChange({ "package.json": saved }))).toMatchObject({ isRoutine: true });
});

test("a failed read is a fault, not a judgement", async () => {
  const readAfter = () => Promise.reject(new Error("down"));
  await expect(routineBump(aChange(A_BUMP, { readAfter }))).rejects.toThrow("down");
});
