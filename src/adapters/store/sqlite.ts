import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { Kysely, SqliteDialect } from "kysely";
import Database from "libsql";
import { z } from "zod";
import { messageOf, ServiceError, UsageError } from "../../domain/errors.ts";
import type { Store } from "./port.ts";
import { type DocumentTables, sqlStore } from "./sql.ts";

const SCHEMA_VERSION = 1;
const BUSY_TIMEOUT_MS = 10_000;
/** "Reev" in ASCII. SQLite keeps it in the file's header, so another program's database is left alone. */
const APPLICATION_ID = 0x52656576;

const Header = z.object({ application_id: z.number(), user_version: z.number(), tables: z.number() });

export function openSqliteStore(path: string): Store {
  const database = openDatabase(path);
  const store = sqlStore(
    new Kysely<DocumentTables>({ dialect: new SqliteDialect({ database }) }),
    `SQLite, ${path}`,
  );
  return { ...store, compact: async () => compact(database, path) };
}

/** VACUUM writes the new file to the log, so the room comes back only with the checkpoint. Other writers wait. */
function compact(database: Database.Database, path: string): void {
  try {
    database.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  } catch (cause) {
    const message = `${path} is whole, but could not be made smaller: ${messageOf(cause)}. That takes free disk space of twice its size, and a moment in which no other process writes. Run this again.`;
    throw new ServiceError({ message, transient: true, cause });
  }
}

function openDatabase(path: string): Database.Database {
  let database: Database.Database | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    // Findings can describe unfixed flaws in private code, so a new store is its owner's alone.
    closeSync(openSync(path, "a", 0o600));
    database = new Database(path);
    database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    prepare(database, path);
    return database;
  } catch (error) {
    database?.close();
    if (error instanceof UsageError) throw error;
    throw new UsageError({
      place: path,
      problem: `the store cannot be opened (${messageOf(error)})`,
      cure: "Set REEVE_STORE to a Reeve store, or to a new file in a folder that you can write to.",
    });
  }
}

function prepare(database: Database.Database, path: string): void {
  const header = Header.parse(
    database
      .prepare(
        `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) AS tables
         FROM pragma_application_id, pragma_user_version`,
      )
      .get(),
  );
  if (header.tables > 0 && header.application_id !== APPLICATION_ID) {
    throw new Error("it is another program's database");
  }
  if (header.user_version > SCHEMA_VERSION) {
    throw new UsageError({ place: path, problem: "a newer Reeve wrote this store", cure: "Upgrade Reeve." });
  }
  if (header.tables > 0) return;
  switchToWal(database);
  database.exec(`
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS documents (key TEXT PRIMARY KEY, version INTEGER NOT NULL, value TEXT NOT NULL);
    PRAGMA application_id = ${APPLICATION_ID};
    PRAGMA user_version = ${SCHEMA_VERSION};
    COMMIT;
  `);
}

/** The switch fails at once if another process is writing, whatever the busy timeout. A transaction does wait. */
function switchToWal(database: Database.Database): void {
  const deadline = performance.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      database.exec("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      const isBusy = error instanceof Database.SqliteError && error.code === "SQLITE_BUSY";
      if (!isBusy || performance.now() > deadline) throw error;
      database.exec("BEGIN IMMEDIATE; ROLLBACK");
    }
  }
}
