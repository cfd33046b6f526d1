// Writes this release's stores to test/store/fixtures/VERSION/. Needs git and PostgreSQL's programs on the path.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "libsql";
import manifest from "../package.json" with { type: "json" };
import { STATE_REF } from "../src/domain/state-ref.ts";
import { documentsIn, FIXTURES, figuresOf, HOST, STATE_KEY } from "../test/store/released.ts";
import { reeve } from "../test/support/cli.ts";
import { writeFiles } from "../test/support/git.ts";
import { startGitHubStage } from "../test/support/github/stage.ts";
import { startPostgres } from "../test/support/postgres.ts";
import { startScriptedModel } from "../test/support/scripted-model.ts";
import { tellStory } from "./store-fixtures/story.ts";

const cwd = mkdtempSync(join(tmpdir(), "reeve-fixtures-"));
const store = join(cwd, "reeve.db");
const [stage, model, postgres] = await Promise.all([
  startGitHubStage(),
  startScriptedModel(),
  startPostgres(),
]);
try {
  const { repository, now, logins } = await tellStory(stage, model, cwd, store);
  await moveToFixedHost();
  const copyTo = async (target: string) => {
    const env = { ...repository.env(), REEVE_STATE_KEY: STATE_KEY };
    const { code, stderr } = await reeve(["store", "copy", store, target, "--repo", repository.slug], {
      cwd,
      env,
    });
    if (code !== 0) throw new Error(stderr);
  };
  const database = await postgres.createDatabase();
  await copyTo(database);
  await copyTo("git-ref");

  const asked = { slug: repository.slug, id: repository.record.id, now, logins };
  const known = { ...asked, figures: await figuresOf(store, cwd, asked) };
  const folder = join(FIXTURES, manifest.version);
  mkdirSync(folder, { recursive: true });
  writeFiles(folder, {
    "sqlite.db": readFileSync(store),
    "postgres.sql": dumpOf(database),
    "git-ref.txt": repository.record.refs.get(STATE_REF).files.get("state").bytes,
    "known.json": `${JSON.stringify(known, null, 2)}\n`,
  });
  console.log(`Wrote ${known.figures.documents} documents to ${folder}`);
} finally {
  await Promise.all([stage.stop(), model.stop(), postgres.stop()]);
  rmSync(cwd, { recursive: true, force: true });
}

/** Keys and links hold the fake's port, which differs in every run. */
async function moveToFixedHost() {
  const database = new Database(store);
  database
    .prepare("UPDATE documents SET key = replace(key, :old, :new), value = replace(value, :old, :new)")
    .run({ old: new URL(stage.url).host, new: HOST });
  database.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  database.close();
  const text = JSON.stringify(await documentsIn(store));
  const local = ["127.0.0.1", cwd].find((trace) => text.includes(trace));
  if (local) throw new Error(`The store still holds ${local}.`);
}

/** Without the settings and psql commands, which differ between versions of PostgreSQL. */
function dumpOf(url: string): string {
  const flags = ["--schema=reeve", "--column-inserts", "--no-owner", "--no-privileges", "--encoding=UTF8"];
  const lines = execFileSync("pg_dump", [...flags, url], { encoding: "utf8" }).split("\n");
  return `${lines.filter((line) => !/^($|--|\\|SET |SELECT )/.test(line)).join("\n")}\n`;
}
