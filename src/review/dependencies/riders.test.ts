import { expect, test } from "vitest";
import { aChange } from "../../../test/support/changes.ts";
import { routineBump } from "./bump.ts";

/** Each lock file takes `pad` a step up. Its `rider` is whatever else comes along with that. */
type Lock = (pad: string, rider: string) => string;

const published = (name, version, more = {}) => ({
  version,
  resolved: `https://registry.npmjs.org/${name}/-/${name.split("/").at(-1)}-${version}.tgz`,
  ...more,
});
const npm = (pad, rider) =>
  JSON.stringify({ packages: { "node_modules/pad": published("pad", pad), ...JSON.parse(rider) } });
const installed = (name, version, more = {}) => ({
  [`node_modules/${name}`]: published(name, version, more),
});
const deep = (version, more = {}) => JSON.stringify(installed("deep", version, more));
const used = (version) =>
  JSON.stringify({ "packages/b": { dependencies: { deep: "*" } }, ...installed("deep", version) });

const pnpm = (pad, rider) => `lockfileVersion: '9.0'
packages:
  pad@${pad}: {resolution: {integrity: a}}\n${rider}\n`;
const pnpmDeep = (version, more = "") => `  deep@${version}: {resolution: {integrity: a}${more}}\n`;
const pnpmUsed = (version) =>
  `${pnpmDeep(version)}importers: {b: {dependencies: {deep: {version: ${version}}}}}`;
const snapshot = (text) => `${pnpmDeep("1.0.0")}snapshots: {deep@1.0.0: {${text}}}`;

const classicEntry = (slot, version) => `${slot}:\n  version "${version}"\n\n`;
const classic = (pad, rider) => classicEntry(`pad@^${pad}`, pad) + rider;
const berryEntry = (name, version, more = "") =>
  `"${name}@npm:*": {version: ${version}, resolution: "${name}@npm:${version}"${more}}\n`;
const berry = (pad, rider) => `__metadata: {version: 8}\n${berryEntry("pad", pad)}${rider}`;

const table = (name, version, more = "") =>
  `[[package]]\nname = "${name}"\nversion = "${version}"\n${more}\n`;
const CRATES = 'source = "sparse+https://index.crates.io/"';
const PYPI = 'source = {registry = "https://pypi.org/simple"}';
const cargo = (pad, rider) => table("pad", pad, CRATES) + rider;
const crateUsed = (version) =>
  table("b", "0.1.0", 'dependencies = ["deep"]') + table("deep", version, CRATES);
const poetry = (pad, rider) => table("pad", pad) + rider;
const uv = (pad, rider) => table("pad", pad, PYPI) + rider;
const uvUsed = (version) =>
  table("b", "0.1.0", 'source = {editable = "b"}\ndependencies = [{name = "deep"}]') +
  table("deep", version, PYPI);
const sdist = (version, file) =>
  table("deep", version, `${PYPI}\nsdist = {url = "https://files.pythonhosted.org/p/${file}.tar.gz"}`);

const gems = (pad, rider) => `${rider}GEM\n  remote: https://rubygems.org/\n  specs:\n    pad (${pad})\n`;
const composer = (pad, rider) =>
  `{"packages": [{"name": "a/pad", "version": "${pad}"}, {"name": "a/deep", "version": "1.0.0"${rider}}]}`;

const PACKAGE = ["package.json", '{"dependencies": {"pad": "1.2.3"}}'];
const PROJECT = ["pyproject.toml", '[project]\ndependencies = ["pad==1.2.3"]'];
const FORMATS: Record<string, [path: string, lock: Lock, ...manifest: string[]]> = {
  npm: ["package-lock.json", npm, ...PACKAGE],
  pnpm: ["pnpm-lock.yaml", pnpm, ...PACKAGE],
  classic: ["yarn.lock", classic, ...PACKAGE],
  berry: ["yarn.lock", berry, ...PACKAGE],
  cargo: ["Cargo.lock", cargo, "Cargo.toml", '[dependencies]\npad = "1.2.3"'],
  poetry: ["poetry.lock", poetry, ...PROJECT],
  uv: ["uv.lock", uv, ...PROJECT],
  gems: ["Gemfile.lock", gems, "Gemfile", 'gem "pad", "1.2.3"'],
  composer: ["composer.lock", composer, "composer.json", '{"require": {"a/pad": "1.2.3"}}'],
};

async function isRoutine(format, before, after, pad = "1.2.4") {
  const [path, lock, manifestPath, manifest] = FORMATS[format];
  const files = {
    [manifestPath]: [manifest, manifest.replace("1.2.3", "1.2.4")],
    [path]: [lock("1.2.3", before), lock(pad, after)],
  };
  return (await routineBump(aChange(files))).isRoutine;
}

test.each([
  ["npm", "an indirect package going down", deep("1.5.0"), deep("1.0.0")],
  ["npm", "a major step of another workspace's package", used("1.0.0"), used("2.0.0")],
  ["pnpm", "the same", pnpmUsed("1.0.0"), pnpmUsed("2.0.0")],
  ["cargo", "the same", crateUsed("1.0.0"), crateUsed("2.0.0")],
  ["uv", "the same", uvUsed("1.0.0"), uvUsed("2.0.0")],
  ["classic", "the same", classicEntry("deep@*", "1.0.0"), classicEntry("deep@*", "2.0.0")],
  ["berry", "the same", berryEntry("deep", "1.0.0"), berryEntry("deep", "2.0.0")],
  ["npm", "a command added to an old release", deep("1.0.0"), deep("1.0.0", { bin: { tsc: "a.js" } })],
  ["berry", "the same", berryEntry("deep", "1.0.0"), berryEntry("deep", "1.0.0", ", bin: {tsc: a.js}")],
  ["composer", "a file that an old release now loads", "", ', "autoload": {"files": ["a.php"]}'],
  ["pnpm", "a need added to an old release", snapshot(""), snapshot("dependencies: {pad: 1.2.4}")],
  ["poetry", "the same", table("deep", "1.0.0"), table("deep", "1.0.0", 'dependencies = {extra = "*"}')],
  [
    "uv",
    "the same",
    table("deep", "1.0.0", PYPI),
    table("deep", "1.0.0", `${PYPI}\ndependencies = [{name = "extra"}]`),
  ],
  [
    "npm",
    "another package's tarball",
    deep("1.0.0"),
    deep("1.0.1", { resolved: published("x", "1.0.1").resolved }),
  ],
  ["npm", "a new package with an install script", "{}", deep("1.0.0", { hasInstallScript: true })],
  [
    "npm",
    "a need for an address",
    deep("1.0.0"),
    deep("1.0.1", { dependencies: { x: "https://example.com/x.tgz" } }),
  ],
  ["berry", "the same", berryEntry("deep", "1.0.0"), berryEntry("deep", "1.0.1", ", dependencies: {x: a/x}")],
  ["classic", "the same", "", 'deep@*:\n  version "1.0.0"\n  dependencies:\n    x "github:a/x"\n'],
  ["classic", "a line that is not understood", "", "<<<<<<< ours\n"],
  ["npm", "a name that leaves its folder", "{}", JSON.stringify(installed("../src", "1.0.0"))],
  ["pnpm", "an entry that names another package", pnpmDeep("1.0.0"), pnpmDeep("1.0.1", ", name: other")],
  ["pnpm", "an address in a snapshot", snapshot(""), snapshot("resolution: {tarball: a.tgz}")],
  ["pnpm", "a changed setting", "", "onlyBuiltDependencies: [pad]"],
  [
    "uv",
    "a file of a project with a like name",
    sdist("1.0.0", "deep-1.0.0"),
    sdist("1.0.1", "deep_1_0_1-9"),
  ],
  ["gems", "a source that is dropped", "GIT\n  remote: https://example.com/own\n\n", ""],
])("%s: %s is no part of a bump", async (format, _name, before, after) => {
  expect(await isRoutine(format, before, before)).toBe(true);
  expect(await isRoutine(format, before, after)).toBe(false);
});

test.each([
  ["npm", "a package that only tests use now", deep("1.0.0"), deep("1.0.0", { dev: true, license: "MIT" })],
  ["npm", "a package that is no longer needed", deep("1.0.0"), "{}"],
  ["npm", "a small step of another workspace's package", used("1.0.0"), used("1.1.0")],
  ["classic", "a new range", classicEntry("deep@^1", "1.0.0"), classicEntry("deep@^2", "2.0.0")],
  ["pnpm", "a need going up", snapshot("dependencies: {pad: 1.2.3}"), snapshot("dependencies: {pad: 1.2.4}")],
  ["uv", "a package's own file", sdist("1.0.0", "deep-1.0.0"), sdist("1.0.1", "Deep-1.0.1")],
])("%s: %s may come with one", async (format, _name, before, after) => {
  expect(await isRoutine(format, before, after)).toBe(true);
});

test("a manifest's step excuses nothing in a lock file that does not take it", async () => {
  expect(await isRoutine("npm", "{}", deep("1.0.0"), "1.2.3")).toBe(false);
});

test.each(["other", "--extra-index-url https://example.com"])(
  "pip ends a comment at a backslash, which would bring %j to life",
  async (line) => {
    const files = { "requirements.txt": [`# ${line}\npad==1.2.3\n`, `#\\\n${line}\npad==1.2.4\n`] };
    expect(await routineBump(aChange(files))).toMatchObject({ isRoutine: false });
  },
);
