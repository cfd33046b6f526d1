import pg from "pg";
import { messageOf, ServiceError, UsageError } from "../../domain/errors.ts";

const CONNECTIONS = 5;
const CONNECT_TIMEOUT_MS = 10_000;
const QUERY_TIMEOUT_MS = 30_000;

/** A password with a bare `/`, `?` or `#` ends the host early, and its rest would be shown as the database. */
const AT_AFTER_THE_HOST = /^[^/]*\/\/[^/?#]*[/?#].*@/s;
/** SQLSTATE codes that waiting does not cure: a refused login, no such database, a missing privilege. */
const LASTING = /^(28|3D|42501)/;

export type Postgres = {
  /** Use `query` or `inTransaction`. They discard a connection that failed, so the next call gets a sound one. */
  pool: pg.Pool;
  /** Holds no credential. */
  description: string;
};

/** Connects, and runs `prepare`. If that fails, the connections are closed and the fault names a cure. */
export async function withPostgres<T>(url: string, prepare: (postgres: Postgres) => Promise<T>): Promise<T> {
  const description = describe(url);
  const pool = new pg.Pool({
    connectionString: url,
    fallback_application_name: "reeve",
    max: CONNECTIONS,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
    keepAlive: true,
  });
  // An idle connection that drops is replaced. With no listener, it would end the process.
  pool.on("error", () => {});
  try {
    return await prepare({ pool, description });
  } catch (error) {
    await pool.end();
    throw error instanceof UsageError ? error : openingFault(description, error);
  }
}

export async function inTransaction({ pool }: Postgres, work: (client: pg.PoolClient) => Promise<void>) {
  const client = await pool.connect();
  // With no listener, a connection that drops between two queries would end the process.
  client.on("error", () => {});
  try {
    await client.query("BEGIN");
    await work(client);
    await client.query("COMMIT");
  } finally {
    // Closing the connection rolls back whatever failed.
    client.release(true);
  }
}

function describe(url: string): string {
  const malformed = (problem: string) =>
    new UsageError({
      place: "The PostgreSQL address",
      problem,
      cure: "Write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode any @ / ? # in its parts.",
    });
  if (AT_AFTER_THE_HOST.test(url)) throw malformed("it has an @ after its host");
  try {
    const { host, port, database } = new pg.Client(url);
    return `PostgreSQL, ${host}:${port}/${database}`;
  } catch (error) {
    throw malformed(`it cannot be read (${messageOf(error)})`);
  }
}

function openingFault(description: string, cause: unknown): Error {
  if (cause instanceof pg.DatabaseError && LASTING.test(cause.code ?? "")) {
    return new UsageError({
      place: description,
      problem: cause.message,
      cure: "Check the user and the password, that the database exists, and that the user may create schemas in it.",
    });
  }
  const message = `The store (${description}) cannot be reached: ${messageOf(cause)}`;
  return new ServiceError({ message, transient: true, cause });
}
