import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "vitest";
import { aFolder } from "../../../test/support/git.ts";
import { testStoreContract } from "../../../test/support/store-contract.ts";
import { openSqliteStore } from "./sqlite.ts";

testStoreContract(() => openSqliteStore(join(aFolder(), "new", "reeve.db")));

test("documents outlive the process that wrote them", async () => {
  const path = join(aFolder(), "reeve.db");
  const [first, second] = [openSqliteStore(path), openSqliteStore(path)];
  await first.put("a", 1, undefined);
  await first.close();
  expect(await second.get("a")).toMatchObject({ value: 1 });
  await second.close();
});

test("a new store waits for another process that is creating it", async () => {
  const path = join(aFolder(), "reeve.db");
  const holdTheLock = `
    const database = new (require("libsql"))(process.argv[1]);
    database.exec("BEGIN IMMEDIATE");
    console.log("locked");
    setTimeout(() => database.exec("ROLLBACK"), 500);
  `;
  const other = spawn(process.execPath, ["--input-type=commonjs", "-e", holdTheLock, path], { env: {} });
  await once(other.stdout, "data");

  const store = openSqliteStore(path);
  await store.put("a", 1, undefined);
  expect(await store.get("a")).toMatchObject({ value: 1 });
  await store.close();
  expect(new Database(path).prepare("PRAGMA journal_mode").get()).toMatchObject({ journal_mode: "wal" });
});

const database = (sql) => (path) => new Database(path).exec(sql);

test.each([
  ["a text file", (path) => writeFileSync(path, "my notes\n".repeat(100)), "cannot be opened"],
  ["another program's database", database("CREATE TABLE notes (text)"), "another program's database"],
  [
    "a newer Reeve's store",
    database(`CREATE TABLE documents (key); PRAGMA application_id = ${0x52656576}; PRAGMA user_version = 99`),
    "Upgrade Reeve",
  ],
])("%s is refused untouched", (_name, write, message) => {
  const path = join(aFolder(), "reeve.db");
  write(path);
  const before = readFileSync(path);
  expect(() => openSqliteStore(path)).toThrow(message);
  expect(readFileSync(path)).toEqual(before);
});
