import { describe, expect, test, vi } from "vitest";
import { aChange } from "../../../../test/support/changes.ts";
import { hitsOf, VIEWS } from "../../../../test/support/rule-hits.ts";
import { lockfileHost } from "./lockfile-host.ts";

const NPM = "https://registry.npmjs.org";
const OWN = "https://npm.corp.example";
const OTHER = "https://cdn.example";

const ENTRIES = {
  "package-lock.json": (name, host, version) =>
    `"node_modules/${name}": {\n"version": "${version}",\n"resolved": "${host}/${name}-${version}.tgz",\n"funding": {"url": "https://${name}${version}.example"}\n},\n`,
  "yarn.lock": (name, host, version) =>
    `${name}@^1:\n  version "${version}"\n  resolved "${host}/${name}.tgz"\n\n`,
  "berry/yarn.lock": (name, host, version) =>
    `"${name}@npm:^1":\n  resolution: "${name}@npm:${version}${host === NPM ? "" : `::__archiveUrl=${encodeURIComponent(host)}`}"\n\n`,
  "pnpm-lock.yaml": (name, host, version) =>
    `  ${name}@${version}:\n    resolution: {integrity: x${host === NPM ? "" : `, tarball: ${host}/${name}.tgz`}}\n\n`,
  "Cargo.lock": (name, host, version) =>
    `name = "${name}"\nversion = "${version}"\nsource = "sparse+${host}/"\n\n`,
  "uv.lock": (name, host, version) =>
    `name = "${name}"\nversion = "${version}"\nsource = { registry = "${host}" }\n\n`,
  "poetry.lock": (name, host, version) =>
    `name = "${name}"\nversion = "${version}"\n${host === NPM ? "" : `url = "${host}"\n`}\n`,
  "composer.lock": (name, host, version) =>
    `{"name": "v/${name}",\n"dist": {"type": "zip", "url": "${host}/${name}/${version}"}},\n`,
};

const lock = (path, hosts, version = "1.0.0") =>
  hosts.map((host, index) => ENTRIES[path](`p${index}`, host, version)).join("");

describe.each(VIEWS)("with %s", (_view, make) => {
  const count = async (path, edit) => (await hitsOf(lockfileHost, make({ [path]: edit }))).length;

  describe.each(Object.keys(ENTRIES))("%s", (path) => {
    test.each([
      ["one entry moves", [NPM, NPM], [NPM, OTHER], 1],
      ["all entries move", [NPM, NPM], [OTHER, OTHER], 2],
      ["a new entry is on a foreign host", [NPM, NPM], [NPM, NPM, OTHER], 1],
      ["a normal bump", [NPM, NPM], [NPM, NPM, NPM], 0],
      ["a bump on a private registry", [OWN, OWN], [OWN, OWN, OWN], 0],
      ["a private package moves to the public registry", [NPM, OWN], [NPM, NPM], 1],
      ["a new file on one host", null, [OWN, OWN], 0],
      ["a new file with a stray", null, [OWN, OTHER, OWN], 1],
    ])("%s", async (_name, before, after, hits) => {
      expect(await count(path, [before && lock(path, before), lock(path, after, "1.1.0")])).toBe(hits);
    });
  });

  test.each([
    [NPM, `${NPM}.cdn.example`, 1],
    [NPM, `${NPM}@cdn.example`, 1],
    [NPM, "http://registry.npmjs.org", 1],
    ["http://registry.npmjs.org", NPM, 0],
    [NPM, "https://registry.yarnpkg.com", 0],
    ["git+ssh://git@github.com/one", "https://codeload.github.com/one", 0],
    ["git+ssh://git@github.com/one", "git+ssh://git@github.com/two", 1],
  ])("from %s to %s", async (from, to, hits) => {
    const path = "package-lock.json";
    expect(await count(path, [lock(path, [NPM, from]), lock(path, [NPM, to])])).toBe(hits);
  });

  test("a Gemfile.lock's remote moves", async () => {
    const gems = (host) => `GEM\n  remote: ${host}/\n  specs:\n    rake (13.0.0)\n`;
    const hits = await hitsOf(
      lockfileHost,
      make({ "Gemfile.lock": [gems("https://rubygems.org"), gems(OTHER)] }),
    );
    expect(hits).toEqual([
      { path: "Gemfile.lock", line: 2, message: expect.stringContaining("cdn.example") },
    ]);
  });
});

test("a normal bump costs no read", async () => {
  const [path, readAfter] = ["yarn.lock", vi.fn()];
  await hitsOf(
    lockfileHost,
    aChange({ [path]: [lock(path, [NPM]), lock(path, [NPM], "2.0.0")] }, { readAfter }),
  );
  expect(readAfter).not.toHaveBeenCalled();
});

test("a lock file whose lines the forge withheld is read whole", async () => {
  const path = "yarn.lock";
  const files = [{ path, status: "modified", kind: "text", hunks: [], withheld: "too large" }];
  const change = aChange({ [path]: [lock(path, [NPM]), lock(path, [OTHER])] }, { diff: { files } });
  expect(await hitsOf(lockfileHost, change)).toMatchObject([{ path, line: 3 }]);
});
