import { describe, expect, test } from "vitest";
import { aChange } from "../../../../test/support/changes.ts";
import { linesHit, VIEWS } from "../../../../test/support/rule-hits.ts";
import { dependencySource } from "./dependency-source.ts";
import { installScript } from "./install-script.ts";

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const five = (value) => Object.fromEntries([..."abcde"].map((name) => [name, value]));
/** Adds a key at line 8, where a hunk no longer shows the section's name. */
const deepIn = (section, filler, name, value) => [
  json({ [section]: five(filler) }),
  json({ [section]: { ...five(filler), [name]: value } }),
];
const script = (name, value) => deepIn("scripts", "tsc -p .", name, value);
const dependency = (name, value) => deepIn("dependencies", "^1.0.0", name, value);
const appended = (before, more) => [before, `${before}${more}\n`];

describe.each(VIEWS)("with %s", (_view, make) => {
  test.each([
    ["a new postinstall", script("postinstall", "node setup.js"), [8]],
    ["a command that starts like a version", script("install", "1 || node x.js"), [8]],
    ["a prepare that fetches", script("prepare", "curl example.com/x"), [8]],
    ["a prepare that sets up git hooks", script("prepare", "husky"), []],
    ["a prepare that builds", script("prepare", "node scripts/build.js"), []],
    ["an ordinary script", script("install:docs", "npm i"), []],
    ["a dependency called install", dependency("install", "^0.13.0"), []],
    ["a changed hook", [json({ scripts: { install: "a" } }), json({ scripts: { install: "b" } })], [3]],
    [
      "an added comma",
      [json({ scripts: { install: "a" } }), json({ scripts: { install: "a", b: "c" } })],
      [],
    ],
    [
      "a moved hook",
      [json({ scripts: { install: "a", b: "c" } }), json({ scripts: { b: "c", install: "a" } })],
      [],
    ],
    ["a minified file with an escaped key", '{"scripts":{"pre\\u0069nstall":"x"}}', [1]],
    [
      "a byte order mark and CRLF",
      `\ufeff${json({ scripts: { install: "x" } }).replaceAll("\n", "\r\n")}`,
      [3],
    ],
    ["another tool's setting", json({ config: { install: "yes" } }), []],
  ])("install-script in package.json: %s", async (_name, edit, lines) => {
    expect(await linesHit(installScript, make({ "app/package.json": edit }))).toEqual(lines);
  });

  test.each([
    ["composer.json", json({ scripts: { "post-install-cmd": ["php x.php"] } }), [4]],
    ["composer.json", json({ scripts: { test: "phpunit" } }), []],
    ["setup.py", appended("import os\n", 'setup(cmdclass={"install": Mine})'), [2]],
    ["setup.py", appended("import os\n", "urlopen(address)"), [2]],
    [
      "setup.py",
      appended("import os\n", 'setup(install_requires=["requests"], cmdclass={"build_ext": B})'),
      [],
    ],
    ["hook.pth", "import hook\n", [1]],
    ["paths.pth", "../src\n", []],
    ["package-lock.json", json({ packages: { a: { hasInstallScript: true } } }), []],
  ])("install-script in %s: %j", async (path, edit, lines) => {
    expect(await linesHit(installScript, make({ [path]: edit }))).toEqual(lines);
  });

  test.each([
    ["git+https://example.com/a/b.git", [8]],
    ["github:a/b", [8]],
    ["a/b", [8]],
    ["a/b#main", [8]],
    ["git@example.com:a/b.git", [8]],
    ["https://example.com/b", [8]],
    ["^2.0.0", []],
    ["workspace:*", []],
    ["file:../b", []],
    ["../b", []],
    ["npm:@a/b@1", []],
  ])("dependency-source for the version %s", async (spec, lines) => {
    expect(await linesHit(dependencySource, make({ "package.json": dependency("f", spec) }))).toEqual(lines);
  });

  test.each([
    ["package.json", json({ overrides: { a: { b: "c/d" } } }), [4]],
    ["package.json", json({ pnpm: { overrides: { b: "github:c/d" } } }), [4]],
    [
      "package.json",
      json({ repository: "a/b", bugs: { url: "https://a.example" }, bin: { a: "bin/a" } }),
      [],
    ],
    ["package.json", deepIn("repository", "x", "url", "git+https://example.com/a.git"), []],
    ["package.json", deepIn("exports", "./a.js", "f", "dist/f.js"), []],
    ["requirements-dev.txt", appended("a==1\n", "-e git+https://example.com/b.git#egg=b"), [2]],
    ["requirements/base.txt", appended("a==1\n", "--extra-index-url https://example.com/simple"), [2]],
    ["requirements.txt", appended("a==1\n", "b==2  # https://example.com\n-i https://pypi.org/simple"), []],
    ["pyproject.toml", appended("[project]\n", 'dependencies = ["b @ git+https://example.com/b"]'), [2]],
    ["pyproject.toml", appended("[[tool.poetry.source]]\n", 'url = "https://example.com/simple"'), [2]],
    ["pyproject.toml", appended("[project.urls]\n", 'git = "https://example.com/b"'), []],
    [
      "pyproject.toml",
      ['d = ["a @ https://a.example"]', 'd = ["a @ https://a.example", "b @ https://b.example"]'],
      [1],
    ],
    ["docs/system-requirements.txt", "See https://example.com for more.", []],
    ["Pipfile", appended("[packages]\n", 'b = {git = "https://example.com/b"}'), [2]],
    ["Pipfile", '[[source]]\nurl = "https://pypi.org/simple"\n', []],
    ["Cargo.toml", appended("[dependencies]\n", 'b = { git = "https://example.com/b" }'), [2]],
    ["Cargo.toml", appended("[package]\n", 'repository = "https://example.com/b"'), []],
    ["Gemfile", appended('source "https://rubygems.org"\n', 'gem "b", github: "a/b"'), [2]],
    ["Gemfile", 'source "https://rubygems.org"\ngem "git", "~> 1.0"\n', []],
    ["go.mod", appended("module a\n", "replace example.com/b => example.org/b v1.0.0"), [2]],
    ["go.mod", appended("module a\n", "replace example.com/b => ../b\nreplace c.io/c => c.io/c v1.0.0"), []],
    ["composer.json", json({ repositories: [{ type: "vcs", url: "https://example.com/b" }] }), [5]],
    [".npmrc", appended("fund=false\n", "@a:registry=https://example.com/"), [2]],
    [".npmrc", "registry=https://registry.npmjs.org/\n", []],
    [".yarnrc.yml", 'npmRegistryServer: "https://example.com"\n', [1]],
  ])("dependency-source in %s: %j", async (path, edit, lines) => {
    expect(await linesHit(dependencySource, make({ [path]: edit }))).toEqual(lines);
  });
});

test("a manifest saved as UTF-16 is read whole", async () => {
  const bytes = Buffer.from(`\ufeff${json({ scripts: { install: "x" } })}`, "utf16le");
  expect(await linesHit(installScript, aChange({ "package.json": bytes }))).toEqual([3]);
});

test("a file renamed to package.json brings its scripts into force", async () => {
  const text = json({ scripts: { install: "x" } });
  const files = [{ path: "package.json", oldPath: "notes.txt", status: "renamed", kind: "text", hunks: [] }];
  const change = aChange({ "package.json": text, "notes.txt": [text, null] }, { diff: { files } });
  expect(await linesHit(installScript, change)).toEqual([3]);
});
