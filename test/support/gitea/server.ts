import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { FAST_TMPDIR } from "../in-memory.ts";
import { freePort, unprivilegedAccount } from "../local-server.ts";
import { writeSparingHooks } from "./hooks.ts";
import { until } from "./until.ts";

/** Plain data, so that it can be handed to the processes that run the tests. */
export type GiteaServer = {
  url: string;
  home: string;
  database: string;
  adminToken: string;
  /** Of every account that the tests make. */
  password: string;
};

/** Small, so that ordinary tests cross page boundaries. */
export const PAGE_CAP = 7;

/** Garbage is collected only near the limit, and half of the cores are left to git and the tests. */
const FRUGAL = { GOGC: "off", GOMEMLIMIT: "1GiB", GOMAXPROCS: String(Math.ceil(availableParallelism() / 2)) };

function invocation(home: string, command: string) {
  const { name, ...ids } = unprivilegedAccount();
  // A zone other than UTC shows whether times are normalised.
  const env = { PATH: process.env.PATH, HOME: home, USER: name, TZ: "Asia/Kolkata", ...FRUGAL };
  const words = ["--work-path", home, "--config", join(home, "app.ini"), ...command.split(" ")];
  return { words, options: { ...ids, cwd: home, env } };
}

/** One of Gitea's own commands. */
export function runGitea(home: string, command: string) {
  const { words, options } = invocation(home, command);
  return promisify(execFile)("gitea", words, options);
}

/** A real Gitea on loopback, with its data in a temporary folder and one site admin. */
export async function startGitea(): Promise<{ server: GiteaServer; stop(): Promise<void> }> {
  const home = mkdtempSync(join(FAST_TMPDIR, "reeve-gitea-"));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = join(home, "app.ini");
  const internalToken = randomUUID();
  writeFileSync(config, settings(home, port, internalToken));
  writeSparingHooks(join(home, "hooks"), port, internalToken);
  const { uid, gid } = unprivilegedAccount();
  for (const path of [home, config]) chownSync(path, uid, gid);

  let adminToken: string;
  try {
    await runGitea(home, "migrate");
    const { stdout } = await runGitea(
      home,
      `admin user create --admin --username site-admin --email site-admin@example.invalid --password ${randomUUID()} --must-change-password=false --access-token`,
    );
    adminToken = stdout.match(/\b[0-9a-f]{40}\b/)?.[0] ?? "";
  } catch (cause) {
    rmSync(home, { recursive: true, force: true });
    throw new Error("Could not run gitea. These tests need Gitea 1.25 on PATH.", { cause });
  }

  const { words, options } = invocation(home, "web");
  const child = spawn("gitea", words, { ...options, stdio: ["ignore", "pipe", "pipe"] });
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
  return {
    server: { url, home, database: join(home, "gitea.db"), adminToken, password: randomUUID() },
    stop,
  };
}

function settings(home: string, port: number, internalToken: string): string {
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
INTERNAL_TOKEN = ${internalToken}
[oauth2]
JWT_SIGNING_ALGORITHM = HS256
ACCESS_TOKEN_EXPIRATION_TIME = 86400
[i18n]
LANGS = en-US
NAMES = English
[api]
MAX_RESPONSE_ITEMS = ${PAGE_CAP}
DEFAULT_PAGING_NUM = ${PAGE_CAP}
DEFAULT_GIT_TREES_PER_PAGE = 50
[queue]
TYPE = channel
LENGTH = 1000
BATCH_LENGTH = 1
MAX_WORKERS = 16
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
[repository]
; Actions is on only where a test switches it on.
DEFAULT_REPO_UNITS = repo.code,repo.releases,repo.issues,repo.pulls,repo.wiki,repo.projects,repo.packages
[log]
LEVEL = Error
`;
}
