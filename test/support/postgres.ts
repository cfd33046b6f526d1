import { execFile, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { until } from "./gitea/until.ts";
import { freePort, unprivilegedAccount } from "./local-server.ts";

export type PostgresServer = Awaited<ReturnType<typeof startPostgres>>;

/** A real PostgreSQL on loopback that asks for a password, with its data in a temporary folder. */
export async function startPostgres() {
  const home = mkdtempSync(join(tmpdir(), "reeve-postgres-"));
  const [port, password] = [await freePort(), randomUUID()];
  const { uid, gid } = unprivilegedAccount();
  const options = { uid, gid, cwd: home, env: { PATH: searchPath() } };
  const urlOf = (database: string) => `postgres://reeve:${password}@127.0.0.1:${port}/${database}`;
  writeFileSync(join(home, "password"), password);
  for (const path of [home, join(home, "password")]) chownSync(path, uid, gid);
  try {
    const flags = "-D data -U reeve -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync";
    await promisify(execFile)("initdb", flags.split(" "), options);
  } catch (cause) {
    rmSync(home, { recursive: true, force: true });
    throw new Error("Could not run initdb. These tests need PostgreSQL 15 or later on PATH.", { cause });
  }

  async function boot() {
    const flags = ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", "", "-F"];
    const child = spawn("postgres", flags, { ...options, stdio: "ignore" });
    const exited = once(child, "exit");
    // An immediate shutdown: connections are cut, and the next start recovers as from a crash.
    const quit = () => child.kill("SIGQUIT");
    process.once("exit", quit);
    await until("PostgreSQL answers", async () => {
      if (child.exitCode !== null) throw new Error(`PostgreSQL exited with ${child.exitCode}.`);
      return Boolean(await query(urlOf("postgres"), "SELECT 1").catch(() => undefined));
    });
    return async () => {
      process.off("exit", quit);
      quit();
      await exited;
    };
  }

  let halt = await boot();
  let databases = 0;
  return {
    password,
    urlOf,
    /** Gives the address of a new, empty database. `settings` go into CREATE DATABASE. */
    async createDatabase(settings = "") {
      const name = `reeve_${++databases}`;
      await query(urlOf("postgres"), `CREATE DATABASE ${name} TEMPLATE template0 ${settings}`);
      return urlOf(name);
    },
    async restart(whileDown = async () => {}) {
      await halt();
      try {
        await whileDown();
      } finally {
        halt = await boot();
      }
    },
    async stop() {
      await halt();
      rmSync(home, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}

export async function query(url: string, sql: string) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  try {
    return (await client.query(sql)).rows ?? [];
  } finally {
    await client.end();
  }
}

/** Debian keeps the server's programs off PATH, and pg_config knows where. */
function searchPath() {
  try {
    return `${process.env.PATH}:${execFileSync("pg_config", ["--bindir"], { stdio: "pipe" }).toString().trim()}`;
  } catch {
    return process.env.PATH;
  }
}
