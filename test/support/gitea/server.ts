import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { freePort, unprivilegedAccount } from "../local-server.ts";
import { writeSparingHooks } from "./hooks.ts";
import { until } from "./until.ts";

export type GiteaServer = {
  url: string;
  database: string;
  adminToken: string;
  /** One of Gitea's own commands. */
  run(command: string): Promise<unknown>;
  stop(): Promise<void>;
};

/** Small, so that ordinary tests cross page boundaries. */
export const PAGE_CAP = 7;

/** A push starts Gitea again as its hooks, which need neither garbage collection nor a second thread. */
const FRUGAL = { GOGC: "off", GOMEMLIMIT: "500MiB", GOMAXPROCS: "1" };

/** A real Gitea on loopback, with its data in a temporary folder and one site admin. */
export async function startGitea(): Promise<GiteaServer> {
  const home = mkdtempSync(join(tmpdir(), "reeve-gitea-"));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = join(home, "app.ini");
  writeFileSync(config, settings(home, port));
  writeSparingHooks(join(home, "hooks"));
  const { name, ...ids } = unprivilegedAccount();
  for (const path of [home, config]) chownSync(path, ids.uid, ids.gid);
  // A zone other than UTC shows whether times are normalised.
  const env = { PATH: process.env.PATH, HOME: home, USER: name, TZ: "Asia/Kolkata", ...FRUGAL };
  const options = { ...ids, cwd: home, env };
  const common = ["--work-path", home, "--config", config];
  const run = (command: string) => promisify(execFile)("gitea", [...common, ...command.split(" ")], options);

  let adminToken: string;
  try {
    await run("migrate");
    const { stdout } = await run(
      `admin user create --admin --username site-admin --email site-admin@example.invalid --password ${randomUUID()} --must-change-password=false --access-token`,
    );
    adminToken = stdout.match(/\b[0-9a-f]{40}\b/)?.[0] ?? "";
  } catch (cause) {
    rmSync(home, { recursive: true, force: true });
    throw new Error("Could not run gitea. These tests need Gitea 1.25 on PATH.", { cause });
  }

  const child = spawn("gitea", [...common, "web"], { ...options, stdio: ["ignore", "pipe", "pipe"] });
  let log = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      log = (log + chunk).slice(-4000);
    });
  }
  const kill = () => child.kill("SIGKILL");
  const exited = once(child, "exit");
  process.once("exit", kill);
  const stop = async () => {
    process.off("exit", kill);
    kill();
    await exited;
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  };
  try {
    await until("Gitea answers", async () => {
      if (child.exitCode !== null) throw new Error(`Gitea exited:\n${log}`);
      return (await fetch(`${url}/api/healthz`).catch(() => undefined))?.ok === true;
    });
  } catch (error) {
    await stop();
    throw error;
  }
  return { url, database: join(home, "gitea.db"), adminToken, run, stop };
}

function settings(home: string, port: number): string {
  return `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${join(home, "gitea.db")}
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = ${PAGE_CAP}
DEFAULT_PAGING_NUM = ${PAGE_CAP}
DEFAULT_GIT_TREES_PER_PAGE = 50
[queue]
TYPE = channel
LENGTH = 1000
BATCH_LENGTH = 1
MAX_WORKERS = 4
[indexer]
ISSUE_INDEXER_TYPE = db
[git]
COMMITS_RANGE_SIZE = ${PAGE_CAP - 2}
[git.config]
core.fsync = none
core.hooksPath = ${join(home, "hooks")}
maintenance.auto = false
receive.autogc = false
fetch.writeCommitGraph = false
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Error
`;
}
