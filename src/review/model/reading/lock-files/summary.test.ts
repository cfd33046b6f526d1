import { createHash } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { aChange, aPatch } from "../../../../../test/support/changes.ts";
import { reviewerOn } from "../../../../../test/support/model-review.ts";
import { objection, startScriptedModel } from "../../../../../test/support/scripted-model.ts";
import { summarisedLock } from "./summary.ts";

const hash = (kind, seed, encoding = "hex") => createHash(kind).update(seed).digest(encoding);
const sri = (seed) => `sha512-${hash("sha512", seed, "base64")}`;
const tarball = (name, version) =>
  `https://registry.npmjs.org/${name}/-/${name.split("/").at(-1)}-${version}.tgz`;
const wheel = (name, version, seed) =>
  `{ url = "https://files.pythonhosted.org/packages/ab/cd/ef/${name}-${version}-py3-none-any.whl", hash = "sha256:${hash("sha256", seed)}", size = 9 }`;
const table = (name, version) => `[[package]]\nname = "${name}"\nversion = "${version}"\n`;

/** One release in each format. `seed` decides its checksum. */
const ENTRIES = {
  "package-lock.json": (name, version, seed) =>
    `    "node_modules/${name}": {\n      "version": "${version}",\n      "resolved": "${tarball(name, version)}",\n      "integrity": "${sri(seed)}",\n      "license": "MIT"\n    },\n`,
  "yarn.lock": (name, version, seed) =>
    `${name}@^1, ${name}@^1.0:\n  version "${version}"\n  resolved "${tarball(name, version)}#${hash("sha1", seed)}"\n  integrity ${sri(seed)}\n\n`,
  "berry/yarn.lock": (name, version, seed) =>
    `"${name}@npm:^1":\n  version: ${version}\n  resolution: "${name}@npm:${version}"\n  checksum: 10c0/${hash("sha512", seed)}\n\n`,
  "pnpm-lock.yaml": (name, version, seed) =>
    `  ${name}@${version}:\n    resolution: {integrity: ${sri(seed)}}\n\n`,
  "bun.lock": (name, version, seed) => `    "${name}": ["${name}@${version}", "", {}, "${sri(seed)}"],\n\n`,
  "deno.lock": (name, version, seed) =>
    `    "${name}@${version}": {\n      "integrity": "${sri(seed)}"\n    },\n`,
  "go.sum": (name, version, seed) => `example.com/${name} v${version} h1:${hash("sha256", seed, "base64")}\n`,
  "Cargo.lock": (name, version, seed) =>
    `${table(name, version)}source = "registry+https://github.com/rust-lang/crates.io-index"\nchecksum = "${hash("sha256", seed)}"\n\n`,
  "uv.lock": (name, version, seed) =>
    `${table(name, version)}wheels = [\n    ${wheel(name, version, seed)},\n]\n\n`,
  "poetry.lock": (name, version, seed) =>
    `${table(name, version)}files = [\n    {file = "${name}-${version}.tar.gz", hash = "sha256:${hash("sha256", seed)}"},\n]\n\n`,
  "Pipfile.lock": (name, version, seed) =>
    `    "${name}": {\n      "hashes": [\n        "sha256:${hash("sha256", seed)}"\n      ],\n      "version": "==${version}"\n    },\n`,
};
const HASH = /[\w+/]{40}/;
const SIGNS = { added: "+", removed: "-", context: " " };

async function summaryOf({ diff, readAfter }) {
  const { hunks } = await summarisedLock(diff.files[0], readAfter);
  return hunks.flatMap(({ lines }) => lines.map(({ kind, text }) => `${SIGNS[kind]} ${text}`)).join("\n");
}

describe.each(Object.entries(ENTRIES))("%s", (path, entry) => {
  const old = entry("pad", "1.0.0", "a");

  test.each([aChange, aPatch])("a new package is one row, with no checksum (%#)", async (make) => {
    const rows = (await summaryOf(make({ [path]: ["", entry("extra", "2.3.4", "b")] }))).split("\n");
    expect(rows).toEqual([expect.stringMatching(/^\+ .*extra.*\[(checksum|registry)\]/)]);
    expect(rows[0]).toContain("2.3.4");
    expect(rows[0]).not.toMatch(HASH);
  });

  test("a package that does not change is not shown", async () => {
    const summary = await summaryOf(aChange({ [path]: [old, old + entry("zed", "2.0.0", "b")] }));
    expect(summary).toContain("zed");
    expect(summary).not.toContain("pad");
  });

  test.each([aChange, aPatch])("words that are put anywhere are shown (%#)", async (make) => {
    const after = old + entry("extra", "2.0.0", "b");
    for (let at = 0; at < after.length; at++) {
      const edited = `${after.slice(0, at)}a rider${after.slice(at)}`;
      expect(await summaryOf(make({ [path]: [old, edited] }))).toContain("a rider");
    }
  });

  test("a bump shows both versions, and no checksum", async () => {
    const summary = await summaryOf(aChange({ [path]: [old, entry("pad", "1.0.1", "b")] }));
    expect(summary).toMatch(/^- .*1\.0\.0.*^\+ .*1\.0\.1/ms);
    expect(summary).not.toMatch(HASH);
  });

  test.each([aChange, aPatch])("other content under the same version is shown whole (%#)", async (make) => {
    const swapped = entry("pad", "1.0.0", "b");
    const summary = await summaryOf(make({ [path]: [old, swapped] }));
    for (const line of swapped.split("\n").filter((text) => !old.includes(text)))
      expect(summary).toContain(`+ ${line}`);
  });

  test.each(["<<<<<<< ours", "  # run(this)", `  "odd\\u0041": "${sri("c")}"`, '  extra = """a"'])(
    "the line %j is shown as it is",
    async (line) => {
      expect(await summaryOf(aChange({ [path]: [old, `${old}${line}\n`] }))).toContain(`\n+ ${line}`);
    },
  );
});

const npm = ENTRIES["package-lock.json"];
const npmSummary = (after, before = npm("pad", "1.0.0", "a")) =>
  summaryOf(aChange({ "package-lock.json": [before, after] }));

test.each([
  ["package-lock.json", tarball("pad", "1.0.1"), tarball("other", "1.0.1")],
  ["package-lock.json", tarball("pad", "1.0.1"), tarball("pad", "0.0.1")],
  ["package-lock.json", "registry.npmjs.org", "registry.npmjs.org/other/-/other-1.tgz?"],
  ["yarn.lock", "registry.npmjs.org", "example.com"],
  ["uv.lock", "pad-1.0.1", "other-1.0.1"],
  ["poetry.lock", "pad-1.0.1", "other-1.0.1"],
])("in %s, an address with %s changed to %s is marked", async (path, own, other) => {
  const sides = [ENTRIES[path]("pad", "1.0.0", "a"), ENTRIES[path]("pad", "1.0.1", "b").replace(own, other)];
  const marked = (await summaryOf(aChange({ [path]: sides })))
    .split("\n")
    .filter((row) => row.endsWith("[check this address]"));
  expect(marked).toEqual([expect.stringContaining(other)]);
});

test("an entry that is nested in another does not vouch for the outer one's address", async () => {
  const decoy = `"node_modules/other": {\n"version": "1.0.0"\n},\n"resolved": "${tarball("other", "1.0.0")}",\n`;
  expect(
    await npmSummary(npm("pad", "1.0.0", "a").replace('      "license"', `${decoy}      "license"`)),
  ).toContain(`${tarball("other", "1.0.0")}", [check this address]`);
});

test("a yarn entry that serves two packages is shown whole", async () => {
  const entry = ENTRIES["yarn.lock"]("other", "1.0.0", "a").replace("other@^1.0", "pad@^1");
  expect(await summaryOf(aChange({ "yarn.lock": entry }))).toContain(tarball("other", "1.0.0"));
});

test("a change far down in an entry is shown under its name and version", async () => {
  const fields = Array.from({ length: 9 }, (_, index) => `      "field${index}": true,\n`).join("");
  const entry = (more) =>
    npm("pad", "1.0.0", "a").replace('      "license"', `${fields}${more}      "license"`);
  expect(await npmSummary(entry('      "hasInstallScript": true,\n'), entry(""))).toMatch(
    /^ {2}"node_modules\/pad": \{ "version": "1.0.0",\n.*\n\+ +"hasInstallScript": true,\n/,
  );
});

test("a thousand new packages fit in one part, and a finding about one of them stands", async () => {
  const server = await startScriptedModel();
  onTestFinished(() => server.stop());
  const entries = Array.from({ length: 1_000 }, (_, index) =>
    npm(`package-${index}`, "1.0.0", String(index)),
  );
  entries[700] = entries[700].replace('"license"', '"hasInstallScript": true,\n"license"');
  server.always(objection({ path: "package-lock.json", line: 1, quote: '"hasInstallScript": true,' }));
  const { unread, opinion, panel } = await reviewerOn(server)(
    aChange({ "package-lock.json": entries.join("") }),
  );
  expect(unread).toEqual([]);
  expect(server.reviews).toHaveLength(panel.length);
  expect(opinion.findings).toMatchObject([{ line: 700 * 6 + 5, anchor: { endLine: 700 * 6 + 5 } }]);
});
