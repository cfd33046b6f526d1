import { Kysely, PostgresDialect } from "kysely";
import { z } from "zod";
import { UsageError } from "../../domain/errors.ts";
import { type Postgres, withPostgres } from "../network/postgres-pool.ts";
import type { Store } from "./port.ts";
import { type DocumentTables, sqlStore } from "./sql.ts";

const SCHEMA_VERSION = 1;
/** "Reev" in ASCII. Replicas that start at once take turns under this lock. */
const CREATION_LOCK = 0x52656576;

/**
 * Sent as one text, these are one transaction. "C" sorts keys by their bytes, whatever the database's collation.
 * Values are text, since jsonb refuses the escapes for NUL and for a lone surrogate.
 */
const CREATE = `
  SELECT pg_advisory_xact_lock(${CREATION_LOCK});
  CREATE SCHEMA IF NOT EXISTS reeve;
  CREATE TABLE IF NOT EXISTS reeve.documents (
    key text COLLATE "C" PRIMARY KEY, version integer NOT NULL, value text NOT NULL
  );
  CREATE TABLE IF NOT EXISTS reeve.schema_version AS SELECT ${SCHEMA_VERSION} AS version;
`;

const SURVEY = `
  SELECT current_setting('server_encoding') AS encoding,
    ARRAY(SELECT tablename::text FROM pg_tables WHERE schemaname = 'reeve') AS tables
`;
const Survey = z.object({ encoding: z.string(), tables: z.array(z.string()) });
const Version = z.object({ version: z.number() });

export function openPostgresStore(url: string, { mustExist = false } = {}): Promise<Store> {
  return withPostgres(url, async (postgres) => {
    const { pool, description } = postgres;
    await prepare(postgres, mustExist);
    // Kysely would hand a connection that has timed out back to the pool. No call here needs a transaction.
    const statements = { query: pool.query.bind(pool), release() {} };
    const dialect = new PostgresDialect({ pool: { connect: async () => statements, end: async () => {} } });
    const store = sqlStore(new Kysely<DocumentTables>({ dialect }).withSchema("reeve"), description);
    return { ...store, close: async () => (pool.ending ? undefined : pool.end()) };
  });
}

async function prepare({ pool, description }: Postgres, mustExist: boolean): Promise<void> {
  const refusal = (problem: string, cure: string) => new UsageError({ place: description, problem, cure });
  const { encoding, tables } = Survey.parse((await pool.query(SURVEY)).rows[0]);
  if (tables.includes("schema_version")) {
    const { version } = Version.parse((await pool.query("SELECT version FROM reeve.schema_version")).rows[0]);
    if (version > SCHEMA_VERSION) throw refusal("a newer Reeve wrote this store", "Upgrade Reeve.");
    return;
  }
  if (mustExist) throw refusal("it holds no Reeve store", "Check the database's name.");
  if (tables.includes("documents")) {
    throw refusal("reeve.documents is another program's table", "Give Reeve a database of its own.");
  }
  // SQL_ASCII converts nothing, so it keeps UTF-8 as it is.
  if (encoding !== "UTF8" && encoding !== "SQL_ASCII") {
    throw refusal(
      `its encoding, ${encoding}, cannot hold all text`,
      "Create the database with ENCODING 'UTF8'.",
    );
  }
  await pool.query(CREATE);
}
