import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { STATE_REF } from "../../src/domain/state-ref.ts";
import type { PullRecord } from "../../src/pulls/record.ts";
import { ROOT, reeve } from "../support/cli.ts";
import { aDashboard } from "../support/dashboard.ts";
import { aFolder, writeFiles } from "../support/git.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { KINDS } from "./kinds.ts";
import { documentsIn, figuresOf, releases, STATE_KEY } from "./released.ts";

function aCopy({ read }) {
  const cwd = aFolder();
  writeFiles(cwd, { "reeve.db": read("sqlite.db") });
  return { cwd, path: join(cwd, "reeve.db") };
}

describe.each(releases())("the stores that $version wrote", (release) => {
  const { known, read } = release;

  test("the SQLite file gives the same figures", async () => {
    const { cwd, path } = aCopy(release);
    expect(await figuresOf(path, cwd, known)).toMatchObject(known.figures);
  });

  test("the git ref gives the same figures", async () => {
    const stage = await startGitHubStage();
    onTestFinished(() => stage.stop());
    const { record, slug, env } = await stage.createRepository();
    record.id = known.id;
    record.refs.set(STATE_REF, stage.fake.world.git.edit(undefined, { state: read("git-ref.txt") }));
    const setting = { cwd: aFolder(), env: { ...env(), REEVE_STATE_KEY: STATE_KEY } };
    expect((await reeve(["stats", slug, "--json"], setting)).json()).toMatchObject(known.figures.stats);
    // Trust is looked up by host, and the fake's is not the fixture's.
    await reeve(["store", "copy", "git-ref", "ref.db", "--repo", slug], setting);
    expect(await figuresOf("ref.db", setting.cwd, known)).toMatchObject(known.figures);
  });

  test("the dashboard shows each pull request's overview", async () => {
    const { path } = aCopy(release);
    const pulls = Object.entries<PullRecord>(await documentsIn(path)).filter(([key]) =>
      /\/pulls\/\d+$/.test(key),
    );
    const { read: page } = aDashboard(path);
    expect(pulls.filter(([, { overview }]) => overview?.gate)).not.toEqual([]);
    for (const [key, { overview }] of pulls.filter(([, record]) => record.overview)) {
      const [scope, number] = key.split("/pulls/");
      const shown = await page(`/pulls/${number}?repo=${encodeURIComponent(scope)}`);
      expect(shown).toContain(overview.title);
      expect(shown.includes("Merge gate")).toBe(overview.gate !== null);
    }
    expect(await page("/pulls")).toMatch(/Readiness P\d · Merge gate/);
  });

  test("every document is read by its kind's schema, and loses no field", async () => {
    const documents = await documentsIn(aCopy(release).path);
    const parsed = Object.entries(documents).map(([key, value]) => [
      key,
      KINDS.find(({ keys }) => keys.test(key))?.schema.parse(value),
    ]);
    expect(parsed).toHaveLength(known.figures.documents);
    expect(Object.fromEntries(parsed)).toMatchObject(documents);
  });
});

describe("the newest fixture (else: scripts/write-store-fixtures.ts)", () => {
  const newest = releases().at(-1);

  test("is this release's, and holds every released kind of document", async () => {
    expect(newest.version).toBe(manifest.version);
    const stored = Object.keys(await documentsIn(aCopy(newest).path));
    const missing = KINDS.filter(({ keys }) => !stored.some((key) => keys.test(key)));
    expect(missing).toEqual(KINDS.filter(({ isUnreleased }) => isUnreleased));
  });

  test("leaves out no schema in the source that has a format number", async () => {
    const listed = new Set<unknown>(KINDS.map(({ schema }) => schema));
    // The dashboard only checks the number of what others wrote.
    const files = readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" }).filter((file) =>
      /(?<!\.test|dashboard.read.records)\.ts$/.test(file),
    );
    let found = 0;
    for (const file of files) {
      const path = join(ROOT, "src", file);
      const declared = readFileSync(path, "utf8").match(/\bformat: z\.literal\(|z\.object\(\{\s*format,/g);
      if (!declared) continue;
      const exported = Object.values(await import(path)).map((value) => value?.schema ?? value);
      expect(new Set(exported.filter((schema) => listed.has(schema))).size, file).toBe(declared.length);
      found += declared.length;
    }
    expect(found).toBe(listed.size);
  });
});
