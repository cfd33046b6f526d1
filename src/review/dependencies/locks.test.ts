import { describe, expect, test } from "vitest";
import { aChange } from "../../../test/support/changes.ts";
import { routineBump } from "./bump.ts";

const tarball = (name, version, host = "registry.npmjs.org") =>
  `https://${host}/${name}/-/${name}-${version}.tgz`;
const entry = (name, version, more = {}) => ({ version, resolved: tarball(name, version), ...more });
const npm = (packages) =>
  JSON.stringify({
    packages: Object.fromEntries(Object.entries(packages).map(([at, one]) => [`node_modules/${at}`, one])),
  });
const toml = (version, rest) => `[[package]]\nname = "pad"\nversion = "${version}"\n${rest}\n`;

/** A lock file with one package, by its version, its checksum and the host that serves it. */
const LOCKS = {
  "package-lock.json": (version, integrity, host) =>
    npm({ pad: { version, integrity, resolved: tarball("pad", version, host) } }),
  "npm-shrinkwrap.json": (version, integrity, host) =>
    JSON.stringify({
      dependencies: { pad: { version, integrity, resolved: tarball("pad", version, host) } },
    }),
  "pnpm-lock.yaml": (version, sum, host) => `lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      pad: {specifier: ^1.0.0, version: ${version}}
packages:
  pad@${version}:
    resolution: {integrity: ${sum}${host ? `, tarball: https://${host}/pad.tgz` : ""}}
snapshots:
  pad@${version}: {}\n`,
  "classic/yarn.lock": (version, sum, host) => `# yarn lockfile v1\n\n\n"pad@^1.0.0", pad@^1.1.0:
  version "${version}"\n  resolved "${tarball("pad", version, host)}"\n  integrity ${sum}\n`,
  "berry/yarn.lock": (version, sum, host) => `__metadata:\n  version: 8\n\n"pad@npm:^1.0.0":
  version: ${version}\n  resolution: "pad@${host ? `https://${host}` : `npm:${version}`}"\n  checksum: ${sum}\n`,
  "Cargo.lock": (version, sum, host = "index.crates.io") =>
    toml(version, `source = "sparse+https://${host}/"\nchecksum = "${sum}"`),
  "poetry.lock": (version, sum, host) =>
    toml(
      version,
      `files = [{hash = "${sum}"}]\n${host ? `source = {type = "legacy", url = "${host}"}` : ""}`,
    ),
  "uv.lock": (version, sum, host = "files.pythonhosted.org") =>
    toml(
      version,
      `source = {registry = "https://pypi.org/simple"}
sdist = {url = "https://${host}/packages/pad-${version}.tar.gz", hash = "${sum}"}`,
    ),
  "Gemfile.lock": (version, sum, host = "rubygems.org") => `GEM\n  remote: https://${host}/\n  specs:
    pad (${version})\n\nDEPENDENCIES\n  pad\n\nCHECKSUMS\n  pad (${version}) sha256=${sum}\n\nBUNDLED WITH\n   2.6.0\n`,
  "composer.lock": (version, sum, host = "api.github.com") =>
    JSON.stringify({
      packages: [
        { name: "pad", version, dist: { url: `https://${host}/repos/a/pad/zipball/${sum.repeat(20)}` } },
      ],
    }),
};

const judge = (files) => routineBump(aChange(files));
const refusal = (why) => ({ isRoutine: false, why: expect.stringContaining(why) });

describe.each(Object.entries(LOCKS))("%s alone", (path, lock) => {
  const to = (...after) => judge({ [path]: [lock("1.2.3", "aa"), lock(...after)] });

  test("a minor step is routine", async () => {
    expect(await to("1.3.0", "bb")).toEqual({ isRoutine: true, summary: "Updates pad from 1.2.3 to 1.3.0." });
  });

  test.each([
    ["a major step", ["2.0.0", "bb"], "major step"],
    ["a step down", ["1.2.2", "bb"], "does not go up"],
    ["a pre-release", ["1.3.0.rc1", "bb"], "not a plain release"],
    ["another checksum", ["1.2.3", "bb"], "changes its content"],
    ["another host", ["1.2.4", "bb", "example.com"], `In ${path}, pad`],
  ])("%s is not", async (_name, after, why) => expect(await to(...after)).toEqual(refusal(why)));

  test("nor is a file that cannot be parsed", async () => {
    expect(await judge({ [path]: [lock("1.2.3", "aa"), "<<<<<<< ours\n"] })).toEqual(refusal(path));
  });
});

describe("beside a manifest", () => {
  const manifest = ["1.2.3", "1.3.0"].map((pad) => JSON.stringify({ dependencies: { pad, direct: "*" } }));
  const before = {
    pad: entry("pad", "1.2.3"),
    deep: entry("deep", "1.0.0"),
    direct: entry("direct", "1.0.0"),
  };
  const lock = (more) => [npm(before), npm({ ...before, pad: entry("pad", "1.3.0"), ...more })];
  const beside = (more, path = "package.json") =>
    judge({ [path]: manifest, "package-lock.json": lock(more) });
  const deepMajor = { deep: entry("deep", "2.0.0") };

  test("an indirect package may come, or take a major step", async () => {
    expect(await beside({ ...deepMajor, extra: entry("extra", "1.0.0") })).toMatchObject({ isRoutine: true });
  });

  test("another project's manifest excuses nothing", async () => {
    const files = { "a/package.json": manifest, "b/package-lock.json": lock(deepMajor) };
    expect(await judge(files)).toEqual(refusal("deep from 1.0.0 to 2.0.0"));
  });

  test.each([
    ["a direct package's major step", { direct: entry("direct", "2.0.0") }, "major step"],
    ["another package's tarball", { pad: { ...entry("other", "1.3.0") } }, "no registry's package"],
    [
      "a scoped namesake's tarball",
      { pad: entry("pad", "1.3.0", { resolved: tarball("pad", "1.3.0", "registry.npmjs.org/@x") }) },
      "new source",
    ],
    ["an alias", { pad: { name: "other", version: "1.3.0" } }, "no registry's package"],
    ["an install script", { pad: entry("pad", "1.3.0", { hasInstallScript: true }) }, "install script"],
    [
      "a need added to an old release",
      { deep: entry("deep", "1.0.0", { dependencies: { a: "1" } }) },
      "content",
    ],
  ])("%s is not routine", async (_name, more, why) => expect(await beside(more)).toEqual(refusal(why)));
});

test("two majors of one package cannot change places", async () => {
  const lock = (top, nested, pad) =>
    npm({ a: entry("a", top), "pad/node_modules/a": entry("a", nested), pad: entry("pad", pad) });
  const files = { "package-lock.json": [lock("1.0.0", "2.0.0", "1.0.0"), lock("2.0.0", "1.0.0", "1.0.1")] };
  expect(await judge(files)).toEqual(refusal("a from 1.0.0 to 2.0.0"));
});

test("a lock file that only gains a package is not routine", async () => {
  const pad = entry("pad", "1.0.0");
  const files = { "package-lock.json": [npm({ pad }), npm({ pad, extra: entry("extra", "1.0.0") })] };
  expect(await judge(files)).toEqual(refusal("no dependency goes up"));
});

test.each([
  ["Gemfile.lock", "2.6.0", "2.6.1", "BUNDLED WITH"],
  ["pnpm-lock.yaml", ": {}", ": {dependencies: {a: other@1.0.0}}", "a changes"],
  ["uv.lock", "packages/pad", "packages/other", "no registry's package"],
])("a step in %s does not cover %j becoming %j", async (path, from, to, why) => {
  const files = { [path]: [LOCKS[path]("1.2.3", "aa"), LOCKS[path]("1.2.4", "bb").replace(from, to)] };
  expect(await judge(files)).toEqual(refusal(why));
});

test("go.sum may follow go.mod, but not change a sum or come alone", async () => {
  const mod = ["require a.io/pad v1.2.3\n", "require a.io/pad v1.2.4\n"];
  const sums = (other) => ["a.io/b v1.0.0 h1:aa\n", `a.io/b v1.0.0 h1:${other}\na.io/pad v1.2.4 h1:cc\n`];
  expect(await judge({ "go.mod": mod, "go.sum": sums("aa") })).toMatchObject({ isRoutine: true });
  expect(await judge({ "go.mod": mod, "go.sum": sums("bb") })).toEqual(refusal("changes its content"));
  expect(await judge({ "go.sum": sums("aa") })).toEqual(refusal("no dependency goes up"));
});
