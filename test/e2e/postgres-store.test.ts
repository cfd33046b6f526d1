import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { openPostgresStore } from "../../src/adapters/store/postgres.ts";
import { openSqliteStore } from "../../src/adapters/store/sqlite.ts";
import { ServiceError } from "../../src/domain/errors.ts";
import { figuresOf, releases } from "../store/released.ts";
import { reeve } from "../support/cli.ts";
import { aFolder } from "../support/git.ts";
import { until } from "../support/gitea/until.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { freePort } from "../support/local-server.ts";
import { type PostgresServer, query, startPostgres } from "../support/postgres.ts";
import { startServer } from "../support/serve.ts";
import { testStoreContract } from "../support/store-contract.ts";
import { aStory } from "../support/story.ts";

let server: PostgresServer;
beforeAll(async () => {
  server = await startPostgres();
});
afterAll(() => server?.stop());

const TABLES = "SELECT schemaname, tablename FROM pg_tables WHERE schemaname LIKE 'reeve%' ORDER BY 2";

async function open(url) {
  const store = await openPostgresStore(url);
  onTestFinished(() => store.close());
  return store;
}

describe("in a database that sorts as a dictionary does", () => {
  testStoreContract(async () =>
    openPostgresStore(await server.createDatabase("LOCALE_PROVIDER icu ICU_LOCALE 'en-US'")),
  );
});

test("replicas that start at once share one store", async () => {
  const url = await server.createDatabase();
  const stores = await Promise.all(Array.from({ length: 6 }, () => open(url)));
  await Promise.all(stores.map((store, index) => store.put(`key ${index}`, index, undefined)));
  expect((await stores[0].list("")).entries).toHaveLength(6);
  expect(await query(url, "SELECT * FROM reeve.schema_version")).toEqual([{ version: 1 }]);
});

test.each([
  ["a newer Reeve's store", "", "CREATE TABLE reeve.schema_version AS SELECT 2 AS version", "Upgrade Reeve"],
  ["another program's table", "", "CREATE TABLE reeve.documents (title text)", "another program's"],
  ["a database that cannot hold all text", "ENCODING 'LATIN1'", "", "ENCODING 'UTF8'"],
])("%s is refused untouched", async (_name, settings, sql, message) => {
  const url = await server.createDatabase(settings);
  await query(url, `CREATE SCHEMA reeve; ${sql}`);
  const before = await query(url, TABLES);
  await expect(openPostgresStore(url)).rejects.toThrow(message);
  expect(await query(url, TABLES)).toEqual(before);
});

async function aRestored({ read }) {
  const url = await server.createDatabase();
  await query(url, read("postgres.sql").toString());
  return url;
}

test.each(releases())("the store that $version wrote gives the same figures", async (release) => {
  const figures = await figuresOf(await aRestored(release), aFolder(), release.known);
  expect(figures).toMatchObject(release.known.figures);
});

test.each(releases())("pruning the store that $version wrote changes no figure", async (release) => {
  const [url, cwd] = [await aRestored(release), aFolder()];
  const { trust, stats } = await figuresOf(url, aFolder(), release.known);
  const pruned = await reeve(
    ["store", "prune", "--older-than", "0", "--json"],
    { cwd, env: { REEVE_STORE: url } },
    { now: () => new Date("2030-01-01") },
  );
  expect(pruned.json()).toMatchObject({ pulls: 2, gitRef: null });
  expect(await figuresOf(url, cwd, release.known)).toMatchObject({ trust, stats });
});

test.each([
  ["schema", "UPDATE reeve.schema_version SET version = 99", ["serve", "--port", "0"]],
  ["format", `UPDATE reeve.documents SET value = replace(value, '"format":1', '"format":99')`, ["stats"]],
])("a store with a newer %s gets one error, and no row or table changes", async (_name, sql, args) => {
  const url = await aRestored(releases().at(-1));
  await query(url, sql);
  const rows = ["documents", "schema_version"].map(
    (table) => `SELECT xmin, * FROM reeve.${table} ORDER BY 2`,
  );
  const contents = () => Promise.all([TABLES, ...rows].map((select) => query(url, select)));
  const before = await contents();
  const { code, stderr } = await reeve(args, { cwd: aFolder(), env: { REEVE_STORE: url } });
  expect([code, stderr.match(/a newer Reeve wrote.*Upgrade Reeve/g)?.length], stderr).toEqual([2, 1]);
  expect(await contents()).toEqual(before);
});

test("a restart fails the calls that meet it, and later ones work", async () => {
  const store = await open(await server.createDatabase());
  await Promise.all(["a", "b", "c"].map((key) => store.put(key, 1, undefined)));
  await server.restart(async () => {
    const error = await store.get("a").catch((fault) => fault);
    expect(error).toBeInstanceOf(ServiceError);
    expect(error.transient).toBe(true);
  });
  expect(await store.put("a", 2, 1)).toBe(2);
});

test.each([
  ["a sound address", (url) => url, 0, "PostgreSQL, 127.0.0.1:"],
  [
    "a password in the query",
    (url, word) => `${url.replace(`:${word}`, "")}?password=${word}`,
    0,
    "Documents",
  ],
  ["a wrong password", (url, word) => url.replace(word, `${word}x`), 2, "authentication failed"],
  ["a missing database", (url) => `${url}_missing`, 2, "does not exist"],
  ["a slash in the password", (url, word) => url.replace(word, `1/${word}`), 2, "percent-encode"],
  ["a port that is no number", (url) => url.replace(/:\d+\//, ":x/"), 2, "cannot be read"],
  ["another kind of database", (url) => url.replace("postgres", "mysql"), 2, "no such kind"],
  [
    "a server that is down",
    async (url) => url.replace(/:\d+\//, `:${await freePort()}/`),
    3,
    "cannot be reached",
  ],
])("%s never shows the password", async (_name, change, code, message) => {
  const cwd = aFolder();
  await openSqliteStore(`${cwd}/a.db`).close();
  const url = await change(server.urlOf("postgres"), server.password);
  const result = await reeve(["store", "copy", "a.db", url], { cwd, env: { REEVE_DEBUG: "1" } });
  expect(result.stdout + result.stderr).toContain(message);
  expect(result.stdout + result.stderr).not.toContain(server.password);
  expect(result.code).toBe(code);
});

test("a copy into PostgreSQL and out again keeps every document", async () => {
  const [cwd, url] = [aFolder(), await server.createDatabase()];
  const [first, last] = [openSqliteStore(`${cwd}/first.db`), openSqliteStore(`${cwd}/last.db`)];
  for (let n = 0; n < 450; n++)
    await first.put(`${"aZé/"[n % 4]}${n}`, { z: "\u0000\uD800", a: n }, undefined);
  const copy = (from, to) => reeve(["store", "copy", from, to, "--json"], { cwd });

  expect(await copy(url, "last.db")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no Reeve store"),
  });
  expect(await query(url, TABLES)).toEqual([]);
  expect((await copy("first.db", url)).json()).toMatchObject({ documents: 450, written: 450 });
  await copy(url, "last.db");
  expect(await last.list("", { limit: 500 })).toEqual(await first.list("", { limit: 500 }));
  await Promise.all([first.close(), last.close()]);
});

test("the dashboard shows what the server keeps in PostgreSQL, and outlasts a restart", async () => {
  const stage = await startGitHubStage();
  onTestFinished(() => stage.stop());
  const { repository, greenPull, env, cwd } = await aStory(stage, {
    ".github/reeve.yml": "review: {quietSeconds: 0}\n",
  });
  const pull = await greenPull({ by: "stranger" });
  const setting = { cwd, env: { ...env, REEVE_STORE: await server.createDatabase() } };
  const { url, jobs } = await startServer([repository.slug], setting);
  await until("it has looked", async () => (await jobs("pull", "done")) > 0);
  const read = async (path) => {
    const response = await fetch(url + path);
    return `${response.status} ${await response.text()}`;
  };
  expect(await read("/")).toMatch(/^200 .*Fix the width.*\/reeve review/s);
  const [, link] = new RegExp(`href="(/pulls/${pull.number}\\?[^"]+)"`).exec(await read("/pulls"));
  expect(await read(link)).toMatch(/^200 .*Fix the width/s);
  for (const path of ["/issues", "/contributors", "/spend"]) expect(await read(path)).toMatch(/^200 /);

  await server.restart(async () => {
    const page = await read("/");
    expect(page).toMatch(/^503 .*The store could not be read/s);
    expect(page).not.toContain(server.password);
    expect(await read("/metrics")).toMatch(/^200 .*reeve_repositories 1/s);
  });
  expect(await read("/pulls")).toMatch(/^200 .*Fix the width/s);
});
